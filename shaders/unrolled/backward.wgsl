// forward.wgsl in reverse: the Jᵀ of the gradient and of JᵀJ v. Bars mark derivatives of the loss.
// `field` holds the next layer's ū. HᵀH is its own adjoint, so the same blur leads back to z̄'.
// The last layer has no next: its `field` is x̄ and its `next_step` zero.
// Each strip writes its own sums, since there are no float atomics and a run has to repeat.

@group(0) @binding(4) var<storage, read_write> partials: array<Parameters>;
// On entry z̄ from two layers on; on exit this layer's z̄'.
@group(0) @binding(5) var<storage, read_write> carried: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> u_bars: array<vec4f>;
@group(0) @binding(7) var<storage> tape: array<Record>;

var<private> sums: Parameters;

fn finish(index: i32, next_u_bar: vec4f, gram: vec4f) {
  let was = tape[index];
  let psi = let_derivatives(was.u);
  let z_bar = next_u_bar - layer.next_step * gram;
  let x_bar = (1.0 + layer.momentum) * z_bar - layer.next_momentum * carried[index];
  let u_bar = psi.by_input * x_bar;
  carried[index] = z_bar;
  u_bars[index] = u_bar;

  let c1 = x_bar * psi.by_c1;
  let c3 = c1 * psi.q * psi.q;
  sums.c += vec4f(dot(x_bar, psi.by_c1), dot(c1, psi.q), dot(c1 * psi.q, psi.q), dot(c3, psi.q));
  // The last layer's momentum leads nowhere.
  let momentum_bar = select(0.0, dot(z_bar, was.change), layer.next_step != 0.0);
  sums.rest += vec4f(dot(c3 * psi.q, psi.q), dot(x_bar, psi.by_log_tau), dot(u_bar, was.descent), momentum_bar);
}

fn finish_strip(strip: i32) {
  partials[strip] = sums;
}
