// How every layer ends: z' = x' + β (x' − x). `record` comes from record.wgsl or forget.wgsl.

@group(0) @binding(5) var<storage, read_write> estimate: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> extrapolated: array<vec4f>;

fn advance(index: i32, u: vec4f, descent: vec4f, x: vec4f) {
  let change = x - estimate[index];
  estimate[index] = x;
  extrapolated[index] = x + layer.momentum * change;
  record(index, u, descent, change);
}

fn finish_strip(strip: i32) {}
