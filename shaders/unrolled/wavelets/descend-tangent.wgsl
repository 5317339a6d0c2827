// The tangent of descend.wgsl. `input` is the tangent of z.

@group(0) @binding(8) var<storage> input: array<vec4f>;
@group(0) @binding(9) var<storage, read_write> output: array<vec4f>;

fn finish(index: i32, blurred: vec4f, gram: vec4f) {
  output[index] = tangent_of_u(index, input[index], gram);
}
