// The plainest ending for a blur: keep its response.

@group(0) @binding(3) var<storage, read_write> output: array<vec4f>;

fn finish(index: i32, value: vec4f, response: vec4f) {
  output[index] = response;
}

fn finish_strip(strip: i32) {}
