// Hands a response that correlate.wgsl has already made to `finish`, strip by strip as separable.wgsl does.

@group(0) @binding(2) var<storage> responses: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let strip = thread_index(thread, THREADS);
  let top = strip_site(strip);
  if (top.frame >= grid.frames) { return; }

  for (var r = 0; r < min(ROWS, grid.rows - top.row); r++) {
    let index = index_of(top) + r * grid.quads;
    finish(index, field[index], responses[index]);
  }
  finish_strip(strip);
}
