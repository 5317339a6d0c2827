// forward.wgsl in reverse, as the ending of HᵀH applied to the next layer's ū. HᵀH is its own adjoint.

fn finish(index: i32, next_u_bar: vec4f, gram: vec4f) {
  let psi = let_derivatives(layer.activations[0], tape[index].u);
  let x_bar = through_momentum(index, next_u_bar, gram);
  sums[0] = with_let_gradient(sums[0], psi, x_bar);
  through_step(index, psi.by_input * x_bar);
}
