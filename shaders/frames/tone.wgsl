// Between an image's stored values and the light that the methods restore, which is zero at black.

struct Tone {
  has_padding: i32,
  padding: f32,
  saturation: f32,
  black: f32,
  // The value of sRGB's white, or 0 if the values are linear already.
  srgb_white: f32,
}

@group(0) @binding(2) var<uniform> tone: Tone;

// IEC 61966-2-1. Below zero nothing is clipped or changed: the curve's steep foot would blow up an undershoot.
fn light_of(value: f32) -> f32 {
  if (tone.srgb_white == 0.0 || value < 0.0) { return value - tone.black; }
  let v = value / tone.srgb_white;
  return tone.srgb_white * select(v / 12.92, pow((max(v, 0.0) + 0.055) / 1.055, 2.4), v > 0.04045);
}

fn encoded(light: f32) -> f32 {
  if (tone.srgb_white == 0.0 || light < 0.0) { return light + tone.black; }
  let v = light / tone.srgb_white;
  return tone.srgb_white * select(v * 12.92, 1.055 * pow(max(v, 1e-6), 1 / 2.4) - 0.055, v > 0.0031308);
}

// A lone pixel of the padding's value is only dark.
fn is_padding(frame: i32, pixel: vec2i) -> bool {
  let bits = stored(frame, pixel);
  if (tone.has_padding == 0 || !is_finite(bits) || value_of(bits) != tone.padding) { return false; }
  var alike = 0;
  for (var i = 0; i < 9; i++) {
    alike += i32(stored(frame, pixel + vec2i(i % 3, i / 3) - 1) == bits);
  }
  return alike >= 4;
}
