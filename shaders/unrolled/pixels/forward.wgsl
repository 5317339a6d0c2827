// One layer for point sources (BD²N², equation 5), as the ending of HᵀH applied to z:
//   u = z + η (Hᵀy − HᵀH z)      x' = ψ(u)

@group(0) @binding(4) var<storage> bias: array<vec4f>;

fn finish(index: i32, z: vec4f, gram: vec4f) {
  let descent = layer.step * (bias[index] - gram);
  let u = z + descent;
  advance(index, u, descent, activate(layer.activations[0], u));
}
