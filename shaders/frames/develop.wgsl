// Turns restored light back into the image's own values, and puts its padding and its glare back.

@group(0) @binding(3) var<storage> light: array<f32>;
@group(0) @binding(4) var<storage> trust: array<f32>;
@group(0) @binding(5) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames) { return; }

  var value = encoded(light[index]);
  let bits = stored(place.z, place.xy);
  if (trust[index] == 0.0 && is_finite(bits)) { value = max(value, value_of(bits)); }
  output[index] = select(value, tone.padding, is_padding(place.z, place.xy));
}
