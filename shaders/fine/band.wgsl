// A banded matrix times the lines of each frame. One call makes a block of four output lines by one quad, so each
// value that is loaded serves four products.

struct Band {
  // Of the input's frames.
  lines: i32,
  quads: i32,
  // Output lines come in groups of four, each of which reads `reach` input lines.
  groups: i32,
  reach: i32,
}

@group(0) @binding(2) var<storage> input: array<vec4f>;
@group(0) @binding(8) var<uniform> band: Band;
// For each group: its first input line, and then the four weights of each line that it reads.
@group(0) @binding(9) var<storage> weights: array<vec4f>;

fn block_of(frame: i32, group: i32, quad: i32) -> mat4x4f {
  let head = group * (band.reach + 1);
  let first = (frame * band.lines + i32(weights[head].x)) * band.quads + quad;
  var block = mat4x4f();
  for (var k = 0; k < band.reach; k++) {
    let values = input[first + k * band.quads];
    let w = weights[head + 1 + k];
    block += mat4x4f(w.x * values, w.y * values, w.z * values, w.w * values);
  }
  return block;
}
