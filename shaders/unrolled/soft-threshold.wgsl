// The proximal operator of ν‖x‖₁, for wavelet coefficients or for sources that cannot be negative.

fn activate(a: Activation, u: vec4f) -> vec4f {
  if (SIGNED) { return u - clamp(u, vec4f(-a.shape), vec4f(a.shape)); }
  return max(u - a.shape, vec4f());
}
