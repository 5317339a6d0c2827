// Takes the prior's pull off the data's, as the ending of Hᵀ applied to the residual:
//   Hᵀ(y − Hz) − (flat + slope · ∇ᵀ∇) z

struct Prior {
  flat: f32,
  slope: f32,
}

@group(0) @binding(3) var<uniform> prior: Prior;
@group(0) @binding(4) var<storage> input: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> output: array<vec4f>;

// No difference is taken across the edge of the grid.
fn finish(index: i32, residual: vec4f, gradient: vec4f) {
  let site = site_of(index);
  let z = input[index];
  let columns = columns_of(site.quad);
  let left = select(z, vec4f(input[max(index - 1, 0)].w, z.xyz), columns > vec4i());
  let next = input[index + i32(site.quad < grid.quads - 1)].x;
  let right = select(z, vec4f(z.yzw, next), columns < vec4i(grid.width + 2 * grid.margin - 1));
  let above = input[index - select(0, grid.quads, site.row > 0)];
  let below = input[index + select(0, grid.quads, site.row < grid.rows - 1)];
  let roughness = (z - left) + (z - right) + (z - above) + (z - below);
  output[index] = without_filler(site.quad, gradient - prior.flat * z - prior.slope * roughness);
}

fn finish_strip(strip: i32) {}
