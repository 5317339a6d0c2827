// Makes a candidate emitter of each local maximum. With SPARSE the picture is of point sources, each shared among
// neighbouring cells; without, each cell holds a whole spot's brightness. A pixel has ZOOM cells along each axis,
// and a source is summed within REACH of its peak.

@group(0) @binding(4) var<storage> picture: array<f32>;
@group(0) @binding(5) var<storage, read_write> unsettled: array<u32>;
// The picture's unit, and the least brightness that is worth a fit.
@group(0) @binding(6) var<uniform> scale: vec2f;
@group(0) @binding(7) var<storage> pixels: array<vec2f>;

// Cells are counted from the corner of the margin.
fn cell_value(frame: i32, cell: vec2i) -> f32 {
  let size = ZOOM * (vec2i(grid.width, grid.height) + 2 * grid.margin);
  if (any(vec2u(cell) >= vec2u(size))) { return 0.0; }
  return max(picture[(frame * size.y + cell.y) * ((size.x + 3) & ~3) + cell.x], 0.0);
}

// The centroid of a sharp peak's three values. That would draw a broad peak to its cell's centre, so there it is the
// top of the Gaussian through them.
fn vertex_of(before: vec2f, centre: vec2f, after: vec2f) -> vec2f {
  let rise = -log(before / centre + 0.02);
  let fall = -log(after / centre + 0.02);
  let top = clamp(0.5 * (rise - fall) / max(rise + fall, vec2f(0.01)), vec2f(-0.7), vec2f(0.7));
  return mix(top, (after - before) / (before + centre + after), smoothstep(vec2f(1.0), vec2f(5.0), rise + fall));
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames || slots[index].brightness > 0.0) { return; }

  var cell = vec2i();
  var peak = 0.0;
  for (var i = 0; i < ZOOM * ZOOM; i++) {
    let own = ZOOM * (place.xy + grid.margin) + vec2i(i % ZOOM, i / ZOOM);
    if (cell_value(place.z, own) > peak) {
      cell = own;
      peak = cell_value(place.z, own);
    }
  }
  if (peak == 0.0) { return; }

  const SIDE = 2 * REACH + 1;
  var total = 0.0;
  // The sums of the middle three columns, in x, and rows, in y.
  var sums: array<vec2f, 3>;
  for (var i = 0; i < SIDE * SIDE; i++) {
    let offset = vec2i(i % SIDE, i / SIDE) - REACH;
    let value = cell_value(place.z, cell + offset);
    // Of equal neighbours, the first wins.
    if (value > peak || (value == peak && 2 * i < SIDE * SIDE - 1)) { return; }
    total += value;
    if (abs(offset.x) < 2) { sums[offset.x + 1].x += value; }
    if (abs(offset.y) < 2) { sums[offset.y + 1].y += value; }
  }
  var brightness = select(peak, total, SPARSE) / scale.x;
  // Around a source far brighter than any that it was trained on, a network may give more light than the frame has.
  if (SPARSE) {
    let seen = pixels[pixel_index(place.z, clamp(place.xy, vec2i(), vec2i(grid.width, grid.height) - 1))].x;
    brightness = min(brightness, 2.0 * TAU * exp(2.0 * prior.log_width) * (seen + 1.0));
  }
  if (!(brightness >= scale.y)) { return; }
  let middle = (vec2f(cell) + vertex_of(sums[0], sums[1], sums[2]) + 0.5) / ZOOM - 0.5 - f32(grid.margin);
  let emitter = Emitter(middle, brightness, prior.log_width);
  slots[index] = emitter;
  unsettled[index] = LONGEST_CHAIN;
  paint(place.z, emitter, 1);
}
