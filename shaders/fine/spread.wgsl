// The last pass, from the camera's rows to the fine grid's. It hands each quad to `finish`, as separable.wgsl does.

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let strip = thread_index(thread, 128);
  let top = strip_site(strip);
  if (top.frame >= grid.frames) { return; }

  for (var row = top.row; row < min(top.row + ROWS, grid.rows); row += 4) {
    var block = block_of(top.frame, row / 4, top.quad);
    for (var r = 0; r < min(4, grid.rows - row); r++) {
      let index = index_of(Site(top.frame, row + r, top.quad));
      finish(index, field[index], block[r]);
    }
  }
  finish_strip(strip);
}
