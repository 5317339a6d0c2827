// Makes a candidate emitter of each local maximum. With SPARSE the picture is of point sources, each shared among
// neighbouring pixels; without, each pixel holds a whole spot's brightness.

@group(0) @binding(4) var<storage> picture: array<f32>;
@group(0) @binding(5) var<storage, read_write> unsettled: array<u32>;
// The picture's unit, and the least brightness that is worth a fit.
@group(0) @binding(6) var<uniform> scale: vec2f;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames || !(picture[index] > 0.0) || slots[index].brightness > 0.0) { return; }

  var moments = vec3f();
  for (var i = 0; i < 9; i++) {
    let offset = vec2i(i % 3, i / 3) - 1;
    if (!on_grid(place.xy + offset)) { continue; }
    let value = max(picture[pixel_index(place.z, place.xy + offset)], 0.0);
    // Of equal neighbours, the first wins.
    if (value > picture[index] || (value == picture[index] && i < 4)) { return; }
    moments += value * vec3f(vec2f(offset), 1.0);
  }
  let brightness = select(picture[index], moments.z, SPARSE) / scale.x;
  if (brightness < scale.y) { return; }
  let emitter = Emitter(vec2f(place.xy) + moments.xy / moments.z, brightness, prior.log_width);
  slots[index] = emitter;
  unsettled[index] = 1;
  paint(place.z, emitter, 1);
}
