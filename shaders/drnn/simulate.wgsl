// Draws square patches from random places in the pictures, flips or transposes them, blurs them and adds noise.
// A patch's place depends only on its index, the seed and the draw, so a second pass with one tap and no noise
// gives the clean blocks at the patches' centres. Pictures that a camera has blurred already are not TURNED.
//
// A thread makes LINES pixels, one above another in the picture, so that neighbouring threads read neighbouring
// pixels however the patch is turned.

struct Picture {
  start: i32,
  width: i32,
  // The places where a window can lie in this picture, and in all those before it.
  places: u32,
  places_before: u32,
}

struct Tap {
  x: i32,
  y: i32,
  weight: f32,
}

struct Simulation {
  count: i32,
  size: i32,
  // The side of the clean square that a blurred patch depends on.
  window: i32,
  seed: u32,
  picture_count: i32,
  tap_count: i32,
  noise: f32,
  // Brightness is multiplied by a factor within this of 1.
  gain_spread: f32,
}

@group(0) @binding(0) var<uniform> simulation: Simulation;
@group(0) @binding(1) var<uniform> draw: u32;
@group(0) @binding(2) var<storage> pictures: array<Picture>;
@group(0) @binding(3) var<storage> pixels: array<f32>;
@group(0) @binding(4) var<storage> taps: array<Tap>;
@group(0) @binding(5) var<storage, read_write> patches: array<f32>;

// In (0, 1].
fn uniform_from(bits: u32) -> f32 {
  return f32((bits >> 8u) + 1u) / 16777216.0;
}

// Box and Muller.
fn normal_from(key: u32) -> f32 {
  let bits = hash(key);
  return sqrt(max(0.0, -2.0 * log(uniform_from(bits)))) * cos(3.14159265 * uniform_from(hash(bits)));
}

fn picture_at(place: u32) -> Picture {
  var low = 0;
  for (var high = simulation.picture_count - 1; low < high; ) {
    let middle = (low + high + 1) / 2;
    if (pictures[middle].places_before <= place) { low = middle; } else { high = middle - 1; }
  }
  return pictures[low];
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let size = simulation.size;
  let threads = size * ((size + LINES - 1) / LINES);
  let index = thread_index(thread, 128);
  let row = index / threads;
  if (row >= simulation.count) { return; }

  let key = hash(hash(u32(row)) + hash(draw + hash(simulation.seed)));
  let last = pictures[simulation.picture_count - 1];
  let place = key % (last.places_before + last.places);
  let picture = picture_at(place);
  let within = i32(place - picture.places_before);
  let across = picture.width - simulation.window + 1;
  let inset = (simulation.window - size) / 2;

  let turn = hash(key);
  let flipped = vec2u(turn & 1u, turn & 2u) * u32(TURNED) != vec2u();
  let transposed = TURNED && (turn & 4u) != 0u;
  let corner = vec2i(within % across, within / across) + inset + select(vec2i(), vec2i(size - 1), flipped);
  // How far apart in `pixels` the thread's neighbour and its own next line are, and the patch's x and y.
  let along = select(vec2i(1), vec2i(-1), flipped) * vec2i(1, picture.width);
  let steps = select(along, along.yx, transposed);

  let column = index % threads % size;
  let first_line = index % threads / size * LINES;
  var origins: array<i32, LINES>;
  var sums: array<f32, LINES>;
  for (var i = 0; i < LINES; i++) { // unroll
    let line = min(first_line + i, size - 1);
    origins[i] = picture.start + corner.y * picture.width + corner.x + column * along.x + line * along.y;
  }
  for (var k = 0; k < simulation.tap_count; k++) {
    let tap = taps[k];
    let offset = tap.x * steps.x + tap.y * steps.y;
    for (var i = 0; i < LINES; i++) { // unroll
      sums[i] += tap.weight * pixels[origins[i] - offset];
    }
  }

  let gain = 1.0 + simulation.gain_spread * (2.0 * uniform_from(turn) - 1.0);
  let pitch = (size * size + 3) / 4 * 4;
  for (var i = 0; i < LINES; i++) { // unroll
    let line = first_line + i;
    let pixel = select(line * size + column, column * size + line, transposed);
    if (line < size) {
      patches[row * pitch + pixel] = gain * sums[i] + simulation.noise * normal_from(turn + hash(u32(pixel)));
    }
  }
}
