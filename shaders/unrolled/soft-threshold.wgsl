// The proximal operator of ν‖x‖₁ for sources that cannot be negative.

fn activate(u: vec4f) -> vec4f {
  return max(u - layer.shape, vec4f());
}
