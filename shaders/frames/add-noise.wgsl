// Adds Gaussian noise that depends only on a pixel's place in its frame, so that overlapping tiles agree.

struct Noise {
  corner: vec2i,
  sigma: f32,
}

@group(0) @binding(1) var<uniform> noise: Noise;
// One for each frame.
@group(0) @binding(2) var<storage> seeds: array<u32>;
@group(0) @binding(3) var<storage, read_write> values: array<f32>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames) { return; }
  let pixel = vec2u(place.xy + noise.corner);
  let first = hash(pixel.x + hash(pixel.y + hash(seeds[place.z])));
  let uniforms = (vec2f(vec2u(first, hash(first)) >> vec2u(9)) + 0.5) / 8388608.0;
  values[index] += noise.sigma * sqrt(-2.0 * log(uniforms.x)) * cos(radians(360.0) * (uniforms.y - 0.5));
}
