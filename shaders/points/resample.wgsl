// Fills a rectangle of a view from one tile. A view's pixel that covers up to two of the tile's along each axis takes
// their mean by area, so no point is lost between samples. One that is smaller than the tile's interpolates them.

struct Piece {
  // In the view's pixels.
  corner: vec2i,
  size: vec2i,
  // Where the rectangle's corner is in the tile, and the tile's pixels to one of the view's.
  origin: vec2f,
  step: f32,
  gain: f32,
}

@group(0) @binding(1) var<uniform> piece: Piece;
@group(0) @binding(2) var<storage> tile: array<f32>;
@group(0) @binding(3) var<storage, read_write> view: array<f32>;

// Of four pixels in a row, for a place `t` of the way from the centre of the second to that of the third.
fn weights(t: f32) -> vec4f {
  if (piece.step < 1.0) {
    // Catmull and Rom's cubic.
    return 0.5 * vec4f(((2 - t) * t - 1) * t, (3 * t - 5) * t * t + 2, ((4 - 3 * t) * t + 1) * t, (t - 1) * t * t);
  }
  let distances = abs(vec4f(-1.0, 0.0, 1.0, 2.0) - t);
  return saturate(0.5 * (piece.step + 1.0) - distances) / piece.step;
}

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  if (index >= piece.size.x * piece.size.y) { return; }
  let offset = vec2i(index % piece.size.x, index / piece.size.x);
  let place = piece.origin + (vec2f(offset) + 0.5) * piece.step - 0.5;
  let first = clamp(vec2i(floor(place)) - 1, vec2i(), vec2i(SIDE - 4));
  let across = weights(fract(place.x));
  let down = weights(fract(place.y));
  var sum = 0.0;
  for (var j = 0; j < 4; j++) {
    let at = (first.y + j) * SIDE + first.x;
    sum += down[j] * dot(across, vec4f(tile[at], tile[at + 1], tile[at + 2], tile[at + 3]));
  }
  view[pixel_index(0, piece.corner + offset)] = piece.gain * max(0.0, sum);
}
