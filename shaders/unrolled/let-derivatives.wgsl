// The derivatives of let.wgsl's ψ at u.

struct Derivatives {
  by_input: vec4f,
  by_log_tau: vec4f,
  // ∂ψ/∂c₁. Each further coefficient's is q times the last.
  by_c1: vec4f,
  q: vec4f,
}

fn let_derivatives(a: Activation, u: vec4f) -> Derivatives {
  let q = let_gaussian(a, u);
  let polynomial = let_polynomial(a.c, a.c5, q);
  let live = select(vec4f(), vec4f(1.0), ((u > vec4f()) & (polynomial > vec4f())) | vec4<bool>(SIGNED));
  let polynomial_slope = a.c.y + q * (2.0 * a.c.z + q * (3.0 * a.c.w + q * 4.0 * a.c5));
  // The polynomial's change with log τ, which is also minus its change with log u.
  let stretch = polynomial_slope * q * let_square(a, u);
  return Derivatives(live * (polynomial - stretch), live * u * stretch, live * u, q);
}

// How ψ changes when its input moves by `du` and its parameters by `d`.
fn let_tangent(psi: Derivatives, du: vec4f, d: Parameters) -> vec4f {
  return psi.by_input * du + psi.by_c1 * let_polynomial(d.c, d.rest.x, psi.q) + psi.by_log_tau * d.rest.y;
}

// Adds the derivatives by c and log τ, given that of the loss by ψ.
fn with_let_gradient(sums: Parameters, psi: Derivatives, bar: vec4f) -> Parameters {
  let c1 = bar * psi.by_c1;
  let c3 = c1 * psi.q * psi.q;
  return Parameters(
    sums.c + vec4f(dot(bar, psi.by_c1), dot(c1, psi.q), dot(c1 * psi.q, psi.q), dot(c3, psi.q)),
    sums.rest + vec4f(dot(c3 * psi.q, psi.q), dot(bar, psi.by_log_tau), 0.0, 0.0),
  );
}
