// Turns a stored image into light on the grid, mirrored into the margin. The methods start from these
// values, so a hole is filled with something plausible.

@group(0) @binding(3) var<storage, read_write> output: array<f32>;
@group(0) @binding(4) var<storage> trust: array<f32>;

// Further than any PSF reaches.
const REACH = 200;

fn measured(frame: i32, pixel: vec2i) -> bool {
  return trust[pixel_index(frame, pixel)] != 0.0;
}

// The nearest pixels in eight directions, by inverse square distance. Far from them all it fades to black.
fn filled_in(frame: i32, pixel: vec2i) -> f32 {
  var sum = 0.0;
  var total = 1.0 / (REACH * REACH);
  for (var i = 0; i < 9; i++) {
    let direction = vec2i(i % 3, i / 3) - 1;
    for (var steps = 1; steps < REACH && i != 4; steps += 1 + steps / 4) {
      let other = pixel + steps * direction;
      if (!in_frame(other)) { break; }
      if (measured(frame, other)) {
        let weight = 1.0 / f32(steps * steps * dot(direction, direction));
        sum += weight * light_of(value_of(stored(frame, other)));
        total += weight;
        break;
      }
    }
  }
  return sum / total;
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames || place.x >= grid.width + grid.margin) { return; }

  let pixel = mirrored(place.xy, 0);
  if (measured(place.z, pixel)) {
    output[index] = light_of(value_of(stored(place.z, pixel)));
  } else {
    output[index] = filled_in(place.z, pixel);
  }
}
