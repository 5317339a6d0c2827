// A blur is always fused with what follows it. The file joined after the blur supplies:
//   fn finish(index: i32, value: vec4f, response: vec4f)   for each quad: the field there, and the blur's response
//   fn finish_strip(strip: i32)                            once the thread has finished all its quads
//
// One thread owns a strip: one quad wide and ROWS tall. Strips are numbered along a row, then down
// the frame, then through the batch, so that a workgroup is full whatever the shape of the frame.

@group(0) @binding(1) var<storage> field: array<vec4f>;

// The top of a strip.
fn strip_site(strip: i32) -> Site {
  let bands = (grid.rows + ROWS - 1) / ROWS;
  let band = strip / grid.quads;
  return Site(band / bands, (band % bands) * ROWS, strip % grid.quads);
}
