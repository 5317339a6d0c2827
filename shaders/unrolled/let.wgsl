// A linear expansion of thresholds (BD²N², section 2.1): ψ(u) = Σ cₖ u exp(−(k − 1) u² / 2τ²).
// With q = exp(−u² / 2τ²) that is u times a polynomial in q. Sources cannot be negative, so ψ is
// zero wherever u or the polynomial is.

// (u / τ)², held where q no longer shows in float32 and q⁴ does not yet underflow.
fn let_square(u: vec4f) -> vec4f {
  let scaled = u * layer.shape;
  return min(scaled * scaled, vec4f(40.0));
}

fn let_gaussian(u: vec4f) -> vec4f {
  return exp(-0.5 * let_square(u));
}

fn let_polynomial(q: vec4f) -> vec4f {
  return layer.c.x + q * (layer.c.y + q * (layer.c.z + q * (layer.c.w + q * layer.c5)));
}

fn activate(u: vec4f) -> vec4f {
  return max(u, vec4f()) * max(let_polynomial(let_gaussian(u)), vec4f());
}
