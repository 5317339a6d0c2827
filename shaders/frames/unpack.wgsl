// Turns frames as the camera stored them into floats on the grid, without their background.
// Constants: BITS a sample, and SIGNED or FLOAT.

@group(0) @binding(1) var<storage> words: array<u32>;
// One frame of the grid.
@group(0) @binding(2) var<storage> background: array<vec4f>;
// Each frame's offset and gain.
@group(0) @binding(3) var<storage> drifts: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> output: array<vec4f>;

fn stored(frame: i32, pixel: vec2i) -> u32 {
  let inside = clamp(pixel, vec2i(), vec2i(grid.width, grid.height) - 1);
  let sample = u32((frame * grid.height + inside.y) * grid.width + inside.x);
  const PER_WORD = 32 / BITS;
  return words[sample / PER_WORD] << (32 - BITS * (sample % PER_WORD + 1));
}

// A compiler may assume that x == x, so the bits are tested.
fn is_finite(bits: u32) -> bool {
  return (bits & 0x7f800000u) != 0x7f800000u;
}

// A NaN would spread over the frame, so it takes the mean of its finite neighbours, or else the background.
fn filled_in(frame: i32, pixel: vec2i, fallback: f32) -> f32 {
  var sum = 0.0;
  var count = 0.0;
  for (var i = 0; i < 9; i++) {
    let neighbour = pixel + vec2i(i % 3, i / 3) - 1;
    let bits = stored(frame, neighbour);
    if (is_finite(bits) && all(vec2u(neighbour) < vec2u(vec2i(grid.width, grid.height)))) {
      sum += bitcast<f32>(bits);
      count += 1.0;
    }
  }
  return select(fallback, sum / count, count > 0.0);
}

fn value_at(frame: i32, pixel: vec2i, fallback: f32) -> f32 {
  // The sample is in the word's top bits, so shifting it down extends the sign.
  let bits = stored(frame, pixel);
  if (SIGNED) { return f32(bitcast<i32>(bits) >> (32 - BITS)); }
  if (!FLOAT) { return f32(bits >> (32 - BITS)); }
  if (is_finite(bits)) { return bitcast<f32>(bits); }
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
