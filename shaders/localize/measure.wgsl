// Brings a batch into the fit's units. Each pixel gets its signal, and its background above the level.

struct Units {
  noise: f32,
  level: f32,
}

@group(0) @binding(1) var<uniform> units: Units;
@group(0) @binding(2) var<storage> signal: array<f32>;
@group(0) @binding(3) var<storage> background: array<f32>;
@group(0) @binding(4) var<storage> drifts: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> pixels: array<vec2f>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames) { return; }
  let level = drifts[place.z].x + drifts[place.z].y * background[pixel_index(0, place.xy)];
  pixels[index] = vec2f(signal[index], level - units.level) / units.noise;
}
