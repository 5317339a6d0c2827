// The pixel that stands in for this one when the frame, with `beyond` pixels of its margin, is mirrored at its edges.

fn mirrored(pixel: vec2i, beyond: i32) -> vec2i {
  let period = 2 * (vec2i(grid.width, grid.height) + 2 * beyond);
  let folded = max(pixel + beyond, -1 - pixel - beyond) % period;
  return min(folded, period - 1 - folded) - beyond;
}
