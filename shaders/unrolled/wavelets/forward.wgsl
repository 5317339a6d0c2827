// The second half, as the ending of framelets.wgsl applied to u. WᵀW = I, so
//   x' = Wᵀ ψ(W u) = u + Wᵀ (ψ(W u) − W u)

@group(0) @binding(8) var<storage> input: array<vec4f>;

fn companion(index: i32) -> vec4f {
  return vec4f();
}

fn correction(group: i32, w: vec4f, unused: vec4f, own: bool) -> vec4f {
  return activate(layer.activations[group], w) - w;
}

fn finish(index: i32, u: vec4f, corrections: vec4f) {
  advance(index, u, u - input[index], u + corrections);
}
