// One layer (BD²N², equation 5, with FISTA's momentum), as the ending of HᵀH applied to z:
//   u = z + η (Hᵀy − HᵀH z)      x' = ψ(u)      z' = x' + β (x' − x)
// `record` comes from record.wgsl or forget.wgsl.

@group(0) @binding(4) var<storage> bias: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> estimate: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> extrapolated: array<vec4f>;

fn finish(index: i32, z: vec4f, gram: vec4f) {
  let descent = layer.step * (bias[index] - gram);
  let u = z + descent;
  let x = activate(u);
  let change = x - estimate[index];
  estimate[index] = x;
  extrapolated[index] = x + layer.momentum * change;
  record(index, u, descent, change);
}

fn finish_strip(strip: i32) {}
