// Carries the loss's derivative back through g, in place, and sums the derivatives of bias and t over a run
// of patches. The output alone tells which piece of g was used: slope 0 where it is zero, 2 within ±2t,
// and otherwise 1. With OUTPUT the derivative starts here, as the error, and t stays fixed.

struct Batch {
  rows: i32,
  quads: i32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> units: array<vec4f>;
@group(0) @binding(2) var<storage> outputs: array<vec4f>;
// For the output layer this holds the targets on entry.
@group(0) @binding(3) var<storage, read_write> derivatives: array<vec4f>;
// Laid out as `units` is, once for each run.
@group(0) @binding(4) var<storage, read_write> partials: array<vec4f>;

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  let first = (index / batch.quads) * RUN;
  let quad = index % batch.quads;
  if (first >= batch.rows) { return; }

  let t = units[2 * quad + 1];
  var by_bias = vec4f();
  var by_t = vec4f();
  for (var row = first; row < min(first + RUN, batch.rows); row++) {
    let at = row * batch.quads + quad;
    let h = outputs[at];
    var derivative = derivatives[at];
    if (OUTPUT) {
      derivative = h - derivative;
    } else {
      let both_paths = abs(h) < 2.0 * t;
      let neither_path = (h == vec4f()) & (t < vec4f());
      by_t += select(sign(h) * derivative, vec4f(), both_paths);
      derivative *= select(select(vec4f(1.0), vec4f(), neither_path), vec4f(2.0), both_paths);
    }
    by_bias += derivative;
    derivatives[at] = derivative;
  }
  partials[2 * index] = by_bias;
  partials[2 * index + 1] = by_t;
}
