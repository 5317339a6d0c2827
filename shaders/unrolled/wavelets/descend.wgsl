// The first half of a layer for images, as the ending of Hᵀ applied to the residual:
//   u = z + η P Hᵀ (y − Hz)

@group(0) @binding(8) var<storage> input: array<vec4f>;
@group(0) @binding(9) var<storage, read_write> output: array<vec4f>;

fn finish(index: i32, residual: vec4f, gradient: vec4f) {
  output[index] = input[index] + layer.step * gradient;
}

fn finish_strip(strip: i32) {}
