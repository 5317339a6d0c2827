// Frames lie back to back, each `rows` by `quads` vec4s: the observed pixels, a margin all round,
// and zeros that fill the last quad of a row.

struct Grid {
  width: i32,
  height: i32,
  margin: i32,
  frames: i32,
  quads: i32,
  rows: i32,
}

@group(0) @binding(0) var<uniform> grid: Grid;

struct Site {
  frame: i32,
  row: i32,
  quad: i32,
}

fn site_of(index: i32) -> Site {
  let line = index / grid.quads;
  return Site(line / grid.rows, line % grid.rows, index % grid.quads);
}

fn index_of(site: Site) -> i32 {
  return (site.frame * grid.rows + site.row) * grid.quads + site.quad;
}

// The index, in floats, of an observed pixel.
fn pixel_index(frame: i32, pixel: vec2i) -> i32 {
  return (frame * grid.rows + pixel.y + grid.margin) * grid.quads * 4 + pixel.x + grid.margin;
}

// The pixel and the frame of an index in floats.
fn place_of(index: i32) -> vec3i {
  let site = site_of(index / 4);
  return vec3i(4 * site.quad + index % 4 - grid.margin, site.row - grid.margin, site.frame);
}

fn in_frame(pixel: vec2i) -> bool {
  return all(vec2u(pixel) < vec2u(vec2i(grid.width, grid.height)));
}

fn columns_of(quad: i32) -> vec4i {
  return 4 * quad + vec4i(0, 1, 2, 3);
}

fn row_observed(row: i32) -> bool {
  return u32(row - grid.margin) < u32(grid.height);
}

fn column_observed(column: i32) -> bool {
  return u32(column - grid.margin) < u32(grid.width);
}

// Keeps what the camera sees.
fn observed(site: Site, value: vec4f) -> vec4f {
  let inside = vec4u(columns_of(site.quad) - grid.margin) < vec4u(u32(grid.width));
  return select(vec4f(), value, inside & vec4<bool>(row_observed(site.row)));
}

// Keeps the filler at the end of a row zero.
fn without_filler(quad: i32, value: vec4f) -> vec4f {
  return select(vec4f(), value, columns_of(quad) < vec4i(grid.width + 2 * grid.margin));
}
