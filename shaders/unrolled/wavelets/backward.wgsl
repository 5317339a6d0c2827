// forward.wgsl in reverse, as the ending of framelets.wgsl applied to x̄.

fn companion(index: i32) -> vec4f {
  return tape[index].u;
}

fn correction(group: i32, bar: vec4f, w: vec4f, own: bool) -> vec4f {
  let psi = let_derivatives(layer.activations[group], w);
  if (own) { sums[group] = with_let_gradient(sums[group], psi, bar); }
  return (psi.by_input - 1.0) * bar;
}

fn finish(index: i32, x_bar: vec4f, corrections: vec4f) {
  through_step(index, x_bar + corrections);
}
