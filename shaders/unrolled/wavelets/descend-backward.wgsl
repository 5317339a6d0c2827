// The next layer's descend.wgsl in reverse. `input` is that layer's ū, and x̄ is left in `u_bars`.

@group(0) @binding(8) var<storage> input: array<vec4f>;

fn finish(index: i32, blurred: vec4f, gram: vec4f) {
  u_bars[index] = through_momentum(index, input[index], gram);
}
