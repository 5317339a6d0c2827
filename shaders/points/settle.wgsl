// Turns the fixed-point sums of splat.wgsl into a tile of floats.

@group(0) @binding(0) var<storage> sums: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> tile: array<f32>;

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  if (index >= SIDE * SIDE) { return; }
  tile[index] = dot(vec2f(sums[index]), vec2f(1.0, 4294967296.0)) / UNIT;
}
