// The tangent of forward.wgsl, as the ending of HᵀH applied to the tangent of z.

fn finish(index: i32, dz: vec4f, gram: vec4f) {
  let psi = let_derivatives(layer.activations[0], tape[index].u);
  advance_tangent(index, let_tangent(psi, tangent_of_u(index, dz, gram), direction[layer.index][0]));
}
