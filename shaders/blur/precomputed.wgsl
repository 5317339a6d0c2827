// Hands a response that other passes have made to `finish`, strip by strip as separable.wgsl does.
// With OBSERVE it is cut to the field of view.

@group(0) @binding(2) var<storage> responses: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let strip = thread_index(thread, THREADS);
  let top = strip_site(strip);
  if (top.frame >= grid.frames) { return; }

  for (var r = 0; r < min(ROWS, grid.rows - top.row); r++) {
    let index = index_of(top) + r * grid.quads;
    var response = without_filler(top.quad, responses[index]);
    if (OBSERVE) { response = observed(Site(top.frame, top.row + r, top.quad), response); }
    finish(index, field[index], response);
  }
  finish_strip(strip);
}
