// Turns stored frames into floats on the grid, without their background.

// One frame of the grid.
@group(0) @binding(2) var<storage> background: array<vec4f>;
// Each frame's offset and gain.
@group(0) @binding(3) var<storage> drifts: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> output: array<vec4f>;

// A NaN would spread over the frame, so it takes the mean of its finite neighbours, or else the background.
fn filled_in(frame: i32, pixel: vec2i, fallback: f32) -> f32 {
  var sum = 0.0;
  var count = 0.0;
  for (var i = 0; i < 9; i++) {
    let neighbour = pixel + vec2i(i % 3, i / 3) - 1;
    let bits = stored(frame, neighbour);
    if (is_finite(bits) && in_frame(neighbour)) {
      sum += value_of(bits);
      count += 1.0;
    }
  }
  return select(fallback, sum / count, count > 0.0);
}

fn value_at(frame: i32, pixel: vec2i, fallback: f32) -> f32 {
  let bits = stored(frame, pixel);
  if (is_finite(bits)) { return value_of(bits); }
  return filled_in(frame, pixel, fallback);
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let site = site_of(index);
  if (site.frame >= grid.frames) { return; }

  let drift = drifts[site.frame];
  let level = drift.x + drift.y * background[site.row * grid.quads + site.quad];
  var values = vec4f();
  for (var i = 0; i < 4; i++) { // unroll
    values[i] = value_at(site.frame, vec2i(4 * site.quad + i, site.row) - grid.margin, level[i]);
  }
  output[index] = observed(site, values - level);
}
