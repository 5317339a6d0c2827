// The misfit under Poisson noise, y / Hx − 1. Both stand on a pedestal, so that neither reaches zero.

@group(0) @binding(3) var<uniform> pedestal: f32;

fn misfit(y: vec4f, blurred: vec4f) -> vec4f {
  return max(y + pedestal, vec4f()) / max(blurred + pedestal, vec4f(0.01 * pedestal)) - 1.0;
}
