// Moves what is smooth in the residual from the signal to the background. With GATHER it sums the residual
// in cells; without, it spreads those sums back. Constants: CELL, their side.

@group(0) @binding(3) var<storage> model: array<i32>;
@group(0) @binding(4) var<storage, read_write> pixels: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> cells: array<vec2f>;
@group(0) @binding(6) var<storage> trust: array<f32>;

// As much weight as this many pixels says that there is nothing to move.
const DOUBT = 100.0;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let count = (vec2i(grid.width, grid.height) + CELL - 1) / CELL;
  var sums = vec2f();
  if (GATHER) {
    let frame = index / (count.x * count.y);
    if (frame >= grid.frames) { return; }
    for (var i = 0; i < CELL * CELL; i++) {
      let pixel = CELL * vec2i(index % count.x, index / count.x % count.y) + vec2i(i % CELL, i / CELL);
      if (!in_frame(pixel)) { continue; }
      let at = pixel_index(frame, pixel);
      let expected = f32(model[at]) / STEPS_PER_UNIT;
      sums += max(trust[at], 0.0) * vec2f(pixels[at].x - expected, 1.0) / variance_at(expected + pixels[at].y);
    }
    cells[index] = sums;
  } else {
    let place = place_of(index);
    if (place.z >= grid.frames || !in_frame(place.xy)) { return; }
    for (var i = 0; i < 25; i++) {
      let cell = place.xy / CELL + vec2i(i % 5, i / 5) - 2;
      if (any(vec2u(cell) >= vec2u(count))) { continue; }
      let offset = (vec2f(place.xy) + 0.5) / CELL - vec2f(cell) - 0.5;
      sums += exp(-0.5 * dot(offset, offset)) * cells[(place.z * count.y + cell.y) * count.x + cell.x];
    }
    pixels[index] += vec2f(-1.0, 1.0) * sums.x / (sums.y + DOUBT);
  }
}
