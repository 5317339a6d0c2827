// The tangent of forward.wgsl, as the ending of framelets.wgsl applied to the tangent of u.

fn companion(index: i32) -> vec4f {
  return tape[index].u;
}

fn correction(group: i32, dw: vec4f, w: vec4f, own: bool) -> vec4f {
  return let_tangent(let_derivatives(layer.activations[group], w), dw, direction[layer.index][group]) - dw;
}

fn finish(index: i32, du: vec4f, corrections: vec4f) {
  advance_tangent(index, du + corrections);
}
