// The emitters of a batch of frames, and the picture that they make. Brightness is in deviations of the noise.
// Each pixel of the grid has a slot for one emitter near it, so that neighbours are found by looking around.
// Constants: ZONE, how far around an emitter a fit may take and place others, in slots, and the STEPS_PER_UNIT
// of the model, which is held in integers.

struct Emitter {
  // Pixel centres are whole numbers.
  place: vec2f,
  // Zero in an empty slot.
  brightness: f32,
  log_width: f32,
}

struct Prior {
  round: u32,
  // The logarithm of brightness is a mixture of two normal distributions.
  shares: vec2f,
  means: vec2f,
  deviations: vec2f,
  log_width: f32,
  width_deviation: f32,
  // Emitters to a pixel.
  density: f32,
  // A pixel's variance is 1 + gain · (its value − the level at which the noise was measured).
  gain: f32,
}

@group(0) @binding(1) var<uniform> prior: Prior;
@group(0) @binding(2) var<storage, read_write> slots: array<Emitter>;

const SPOT_REACH = 4.0;
const TAU = radians(360.0);

fn on_grid(pixel: vec2i) -> bool {
  return all(vec2u(pixel + grid.margin) < vec2u(vec2i(grid.width, grid.height) + 2 * grid.margin));
}

fn spot(emitter: Emitter, pixel: vec2i) -> f32 {
  let sharpness = exp(-2.0 * emitter.log_width);
  let offset = vec2f(pixel) - emitter.place;
  return emitter.brightness * sharpness / TAU * exp(-0.5 * sharpness * dot(offset, offset));
}

fn variance_at(above_level: f32) -> f32 {
  return max(1.0 + prior.gain * above_level, 0.02);
}
