// A layer's bias and activation (DRNN, equation 2), as the ending of matmul.wgsl:
//   g(x) = max(0, x + t) − max(0, −x + t)
// It is the soft threshold for t < 0 and the identity for t = 0, which is what the output layer has.

// For each quad of units: their biases, then their t.
@group(0) @binding(4) var<storage> units: array<vec4f>;

fn finish(sums: vec4f, quad: i32, at: i32) -> vec4f {
  let x = sums + units[2 * quad];
  let t = units[2 * quad + 1];
  return max(x + t, vec4f()) - max(t - x, vec4f());
}
