// The brightness of the one more spot at each pixel that best explains the residual, or 0 if noise could.

@group(0) @binding(3) var<storage> model: array<i32>;
@group(0) @binding(4) var<storage> pixels: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> matches: array<f32>;
@group(0) @binding(6) var<storage> trust: array<f32>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames || !in_frame(place.xy)) { return; }

  let unit = Emitter(vec2f(place.xy), 1.0, prior.log_width);
  let reach = i32(2.3 * exp(prior.log_width) + 0.5);
  var sums = vec2f();
  for (var y = max(place.y - reach, 0); y <= min(place.y + reach, grid.height - 1); y++) {
    for (var x = max(place.x - reach, 0); x <= min(place.x + reach, grid.width - 1); x++) {
      let at = pixel_index(place.z, vec2i(x, y));
      let expected = f32(model[at]) / STEPS_PER_UNIT;
      let h = spot(unit, vec2i(x, y));
      sums += believed(trust[at], pixels[at].x - expected) * h * vec2f(pixels[at].x - expected, h) / variance_at(expected + pixels[at].y);
    }
  }
  matches[index] = select(0.0, sums.x / sums.y, sums.x > DEVIATIONS * sqrt(sums.y));
}
