// A real frame of 2N rows becomes a complex one of N: row y + N is the imaginary part of row y, and both
// are turned by exp(iπ y / 2N). A cyclic convolution of that is a convolution of the real frame in which
// whatever wraps from bottom to top changes sign (Crandall and Fagin 1994). Zeros pad the frame, so nothing does.

@group(0) @binding(4) var<storage> turns: array<vec2f>;

// Where the real part of a thread's first point lies in the grid. This stage runs down the columns.
fn folded_site(index: i32) -> Site {
  return Site(index / stage.stride, (index % stage.stride) / stage.quads, index % stage.quads);
}

fn point_site(top: Site, n: i32) -> Site {
  return Site(top.frame, top.row + n * (stage.rows / RADIX), top.quad);
}

fn lower_site(site: Site) -> Site {
  return Site(site.frame, site.row + stage.rows, site.quad);
}

fn in_grid(site: Site) -> bool {
  return site.row < grid.rows && site.quad < grid.quads;
}

fn turned(point: Complex, row: i32, direction: f32) -> Complex {
  let turn = turns[row];
  return times(point, Complex(vec4f(turn.x), vec4f(direction * turn.y)));
}
