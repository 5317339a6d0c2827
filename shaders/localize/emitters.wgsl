// The emitters of a batch of frames, and the picture that they make. Brightness is in deviations of the noise.
// Each pixel of the grid has a slot for one emitter near it, so that neighbours are found by looking around.
// Constants: ZONE, how far around an emitter a fit may take and place others, in slots, the STEPS_PER_UNIT
// of the model, which is held in integers, and the PROFILE_KNOTS, PROFILE_STEP widths apart.

struct Emitter {
  // Pixel centres are whole numbers.
  place: vec2f,
  // Zero in an empty slot.
  brightness: f32,
  log_width: f32,
}

struct Prior {
  round: u32,
  stretch_deviation: f32,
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
  // The spots' mean stretch: see `squeezed`.
  stretch: vec2f,
  // The most that molecules add to a pixel, and the value at which the camera saturates.
  brightest: f32,
  ceiling: f32,
  kurtosis: f32,
  // A spot's halo, by distance: the value at a knot in x, and at the next in y.
  // In z is the most that the whole spot has from that knot outwards.
  profile: array<vec4f, PROFILE_KNOTS>,
}

@group(0) @binding(1) var<uniform> prior: Prior;
@group(0) @binding(2) var<storage, read_write> slots: array<Emitter>;

// An unsettled emitter holds how long a chain of fits may still follow from its own, so that no cycle goes on.
const LONGEST_CHAIN = 8u;
const TAU = radians(360.0);

fn on_grid(pixel: vec2i) -> bool {
  return all(vec2u(pixel + grid.margin) < vec2u(vec2i(grid.width, grid.height) + 2 * grid.margin));
}

// An offset times the inverse of a spot's shape, which keeps its area. The stretch is about the logarithm of width
// over height in x, and the same for the diagonals in y.
fn squeezed(offset: vec2f, stretch: vec2f) -> vec2f {
  return sqrt(1.0 + dot(stretch, stretch)) * offset - vec2f(dot(stretch, offset), stretch.y * offset.x - stretch.x * offset.y);
}

// A spot's height, given the square of the distance in its widths, and −2 times the derivative by that square.
fn shape(spread: f32) -> vec2f {
  let radius = sqrt(spread);
  let knot = min(radius / PROFILE_STEP, PROFILE_KNOTS - 1e-4);
  let ends = prior.profile[i32(knot)];
  let halo = vec2f(mix(ends.x, ends.y, fract(knot)), (ends.x - ends.y) / (PROFILE_STEP * max(radius, 0.1)));
  let laguerre = 1.0 + spread * (0.5 * spread - 2.0);
  return exp(-0.5 * min(spread, 60.0)) * (1.0 + prior.kurtosis * vec2f(laguerre, laguerre - 2.0 * spread + 4.0)) + halo;
}

fn peak_of(emitter: Emitter) -> f32 {
  return emitter.brightness * exp(-2.0 * emitter.log_width) / TAU;
}

fn spot(emitter: Emitter, pixel: vec2i) -> f32 {
  let offset = vec2f(pixel) - emitter.place;
  return peak_of(emitter) * shape(exp(-2.0 * emitter.log_width) * dot(offset, squeezed(offset, prior.stretch))).x;
}

// The weight of a pixel's residual. Trust is negative where the camera saturated: the truth may be any brighter.
fn believed(trust: f32, residual: f32) -> f32 {
  return select(abs(trust), 0.0, trust < 0.0 && residual < 0.0);
}

fn variance_at(above_level: f32) -> f32 {
  return max(1.0 + prior.gain * above_level, 0.02);
}
