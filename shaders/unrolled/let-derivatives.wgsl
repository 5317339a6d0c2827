// The derivatives of let.wgsl's ψ at u.

struct Derivatives {
  by_input: vec4f,
  by_log_tau: vec4f,
  // ∂ψ/∂c₁. Each further coefficient's is q times the last.
  by_c1: vec4f,
  q: vec4f,
}

fn let_derivatives(u: vec4f) -> Derivatives {
  let q = let_gaussian(u);
  let polynomial = let_polynomial(q);
  let live = select(vec4f(), vec4f(1.0), (u > vec4f()) & (polynomial > vec4f()));
  let polynomial_slope = layer.c.y + q * (2.0 * layer.c.z + q * (3.0 * layer.c.w + q * 4.0 * layer.c5));
  // The polynomial's change with log τ, which is also minus its change with log u.
  let stretch = polynomial_slope * q * let_square(u);
  return Derivatives(live * (polynomial - stretch), live * u * stretch, live * u, q);
}
