// The first forward stage, which reads the grid.

@group(0) @binding(5) var<storage> input: array<vec4f>;

fn padded(site: Site) -> vec4f {
  return select(vec4f(), input[select(0, index_of(site), in_grid(site))], in_grid(site));
}

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  if (index >= stage.threads) { return; }
  let top = folded_site(index);
  for (var n = 0; n < RADIX; n++) { // unroll
    let site = point_site(top, n);
    points[n] = turned(Complex(padded(site), padded(lower_site(site))), site.row, 1.0);
  }
  forward(index);
  store_points(index);
}
