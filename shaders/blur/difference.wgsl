// The misfit under Gaussian noise.

fn misfit(y: vec4f, blurred: vec4f) -> vec4f {
  return y - blurred;
}
