// Frames as the camera stored them. Constants: BITS a sample, and SIGNED or FLOAT.

@group(0) @binding(1) var<storage> words: array<u32>;

// The sample is put in the word's top bits, so shifting it down extends the sign.
fn stored(frame: i32, pixel: vec2i) -> u32 {
  let inside = clamp(pixel, vec2i(), vec2i(grid.width, grid.height) - 1);
  let sample = u32((frame * grid.height + inside.y) * grid.width + inside.x);
  const PER_WORD = 32 / BITS;
  return words[sample / PER_WORD] << (32 - BITS * (sample % PER_WORD + 1));
}

// A compiler may assume that x == x, so the bits are tested.
fn is_finite(bits: u32) -> bool {
  return !FLOAT || (bits & 0x7f800000u) != 0x7f800000u;
}

fn value_of(bits: u32) -> f32 {
  if (SIGNED) { return f32(bitcast<i32>(bits) >> (32 - BITS)); }
  if (FLOAT) { return bitcast<f32>(bits); }
  return f32(bits >> (32 - BITS));
}
