// y = gain · x + keep · y, over a stretch of each.

struct Terms {
  quads: i32,
  x_start: i32,
  y_start: i32,
  gain: f32,
  keep: f32,
}

@group(0) @binding(0) var<uniform> terms: Terms;
@group(0) @binding(1) var<storage> x: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> y: array<vec4f>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  if (index >= terms.quads) { return; }

  var sum = terms.gain * x[terms.x_start + index];
  // What is not kept may have overflowed, and 0 · ∞ is NaN.
  if (terms.keep != 0.0) { sum += terms.keep * y[terms.y_start + index]; }
  y[terms.y_start + index] = sum;
}
