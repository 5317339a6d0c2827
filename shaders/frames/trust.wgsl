// Says which pixels of a stored image the methods can rely on: see residual.wgsl.

@group(0) @binding(3) var<storage, read_write> trust: array<f32>;

fn trust_in(frame: i32, pixel: vec2i) -> f32 {
  let bits = stored(frame, pixel);
  if (!is_finite(bits) || is_padding(frame, pixel)) { return 0.0; }
  return select(1.0, -1.0, value_of(bits) >= tone.saturation);
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z < grid.frames && in_frame(place.xy)) { trust[index] = trust_in(place.z, place.xy); }
}
