// How far each pixel can be believed: see `believed`. The model cannot be right to within the noise around a bead or
// a very bright spot, so its error there counts as noise.
// The glare is a maximum filter: ACROSS first, then down. Constants: REACH, in pixels.

@group(0) @binding(3) var<storage> pixels: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> glare: array<f32>;
@group(0) @binding(5) var<storage, read_write> trust: array<f32>;

// The model's error, as a share of the light beyond what molecules give, and beyond BRIGHT deviations of the noise.
const ERRORS = vec2f(0.03, 0.005);
const BRIGHT = 150.0;

fn error_of(signal: f32) -> f32 {
  return max(ERRORS.x * (signal - prior.brightest), ERRORS.y * (signal - BRIGHT));
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames || !in_frame(place.xy)) { return; }

  let along = select(place.y, place.x, ACROSS);
  let stride = select(4 * grid.quads, 1, ACROSS);
  var most = 0.0;
  for (var i = max(-REACH, -along); i <= min(REACH, select(grid.height, grid.width, ACROSS) - 1 - along); i++) {
    var error = 0.0;
    if (ACROSS) { error = error_of(pixels[index + i].x); } else { error = glare[index + i * stride]; }
    let nearness = 1.0 - f32(i * i) / (REACH * REACH);
    most = max(most, error * nearness * nearness);
  }
  if (ACROSS) {
    glare[index] = most;
    return;
  }
  let value = pixels[index].x + pixels[index].y;
  let variance = variance_at(value);
  trust[index] = select(1.0, -1.0, value >= prior.ceiling) * variance / (variance + most * most);
}
