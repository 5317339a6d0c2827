// An ending for matmul.wgsl: a multiple of the product, plus a multiple of another matrix of its size.

struct Gains {
  product: f32,
  addend: f32,
}

@group(0) @binding(4) var<uniform> gains: Gains;
@group(0) @binding(5) var<storage> addend: array<vec4f>;

fn finish(sums: vec4f, quad: i32, at: i32) -> vec4f {
  return gains.product * sums + gains.addend * addend[at];
}
