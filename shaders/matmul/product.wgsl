// The plainest ending for matmul.wgsl: keep the product.

fn finish(sums: vec4f, quad: i32, at: i32) -> vec4f {
  return sums;
}
