// What a panel shows: one frame on the grid or three that are red, green and blue, or with `subtract`
// their difference from others.

struct Look {
  // Device pixels, and the image point at their middle.
  size: vec2f,
  centre: vec2f,
  // The values at the ends of the colour map, and of the histogram.
  range: vec2f,
  domain: vec2f,
  zoom: f32,
  subtract: f32,
  // Whether large negative values matter as much as large positive ones.
  is_signed: f32,
  // Whether it is a continuous image, in which no single pixel matters.
  is_smooth: f32,
  brightness: f32,
}

@group(0) @binding(1) var<uniform> look: Look;
@group(0) @binding(2) var<storage> values: array<f32>;
@group(0) @binding(3) var<storage> reference: array<f32>;

fn shown(frame: i32, pixel: vec2i) -> f32 {
  let index = pixel_index(frame, clamp(pixel, vec2i(), vec2i(grid.width, grid.height) - 1));
  if (look.subtract == 0.0) { return values[index]; }
  return values[index] - reference[index];
}
