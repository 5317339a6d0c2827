// A linear expansion of thresholds (BD²N², section 2.1): ψ(u) = Σ cₖ u exp(−(k − 1) u² / 2τ²).
// With q = exp(−u² / 2τ²) that is u times a polynomial in q. Sources cannot be negative, so ψ is
// zero wherever u or the polynomial is.

fn let_gaussian(u: vec4f) -> vec4f {
  let scaled = u * layer.shape;
  return exp(-0.5 * min(scaled * scaled, vec4f(30.0)));
}

fn let_polynomial(q: vec4f) -> vec4f {
  return layer.c.x + q * (layer.c.y + q * (layer.c.z + q * (layer.c.w + q * layer.c5)));
}

fn activate(u: vec4f) -> vec4f {
  return max(u, vec4f()) * max(let_polynomial(let_gaussian(u)), vec4f());
}
