// A linear expansion of thresholds (BD²N², section 2.1): ψ(u) = Σ cₖ u exp(−(k − 1) u² / 2τ²).
// With q = exp(−u² / 2τ²) that is u times a polynomial in q. Sources cannot be negative, so unless
// it is SIGNED, ψ is zero wherever u or the polynomial is.

// (u / τ)², held where q no longer shows in float32 and q⁴ does not yet underflow.
fn let_square(a: Activation, u: vec4f) -> vec4f {
  let scaled = u * a.shape;
  return min(scaled * scaled, vec4f(40.0));
}

fn let_gaussian(a: Activation, u: vec4f) -> vec4f {
  return exp(-0.5 * let_square(a, u));
}

fn let_polynomial(c: vec4f, c5: f32, q: vec4f) -> vec4f {
  return c.x + q * (c.y + q * (c.z + q * (c.w + q * c5)));
}

fn activate(a: Activation, u: vec4f) -> vec4f {
  let polynomial = let_polynomial(a.c, a.c5, let_gaussian(a, u));
  if (SIGNED) { return u * polynomial; }
  return max(u, vec4f()) * max(polynomial, vec4f());
}
