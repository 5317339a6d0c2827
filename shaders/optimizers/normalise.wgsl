// Scales each of several vectors, back to back, to length 1. One that is zero stays so.

struct Vectors {
  count: i32,
  quads: i32,
}

@group(0) @binding(0) var<uniform> vectors: Vectors;
// Each vector's squared length, in four parts.
@group(0) @binding(1) var<storage> squares: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> x: array<vec4f>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  if (index >= vectors.count * vectors.quads) { return; }

  x[index] *= inverseSqrt(dot(squares[index / vectors.quads], vec4f(1.0)) + 1e-30);
}
