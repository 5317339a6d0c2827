// Puts an emitter's spot into the model, or takes it out.

@group(0) @binding(3) var<storage, read_write> next_model: array<atomic<i32>>;

// In deviations of the noise.
const NEGLIGIBLE = 0.03;

fn paint(frame: i32, emitter: Emitter, sign: i32) {
  if (emitter.brightness == 0.0) { return; }
  var knot = PROFILE_KNOTS;
  while (knot > 1 && peak_of(emitter) * prior.profile[knot - 1].z < NEGLIGIBLE) { knot--; }
  let reach = f32(knot) * PROFILE_STEP * exp(emitter.log_width);
  let first = max(vec2i(ceil(emitter.place - reach)), vec2i());
  let last = min(vec2i(floor(emitter.place + reach)), vec2i(grid.width, grid.height) - 1);
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      atomicAdd(&next_model[pixel_index(frame, vec2i(x, y))], sign * i32(round(STEPS_PER_UNIT * spot(emitter, vec2i(x, y)))));
    }
  }
}
