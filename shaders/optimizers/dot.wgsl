// The first pass of several dot products, whose vectors lie back to back. Each of a product's threads sums
// every `threads`-th quad, so that neighbouring threads read neighbouring quads. sum-rows.wgsl does the rest.

struct Vectors {
  count: i32,
  quads: i32,
  threads: i32,
}

@group(0) @binding(0) var<uniform> vectors: Vectors;
@group(0) @binding(1) var<storage> x: array<vec4f>;
@group(0) @binding(2) var<storage> y: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> partials: array<vec4f>;

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  let vector = index / vectors.threads;
  if (vector >= vectors.count) { return; }

  var sum = vec4f();
  for (var i = index % vectors.threads; i < vectors.quads; i += vectors.threads) {
    sum += x[vector * vectors.quads + i] * y[vector * vectors.quads + i];
  }
  partials[index] = sum;
}
