// The last inverse stage, which writes the grid.

@group(0) @binding(5) var<storage, read_write> output: array<vec4f>;

fn put(site: Site, value: vec4f) {
  if (in_grid(site)) { output[index_of(site)] = value; }
}

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  if (index >= stage.threads) { return; }
  load_points(index);
  inverse(index);
  let top = folded_site(index);
  for (var n = 0; n < RADIX; n++) { // unroll
    let site = point_site(top, n);
    let rows = turned(points[n], site.row, -1.0);
    put(site, rows[0]);
    put(lower_site(site), rows[1]);
  }
}
