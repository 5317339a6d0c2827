// Copies square windows of the frames into the rows of a matrix. The frame is mirrored
// at its borders (DRNN, section 3.3). The file joined before this one says where the output blocks lie:
//   fn block_origin(index: i32) -> vec3i   x, y and frame

struct Window {
  count: i32,
  size: i32,
  // How far the window reaches beyond the block.
  reach: i32,
  // How much of the margin is already filled in.
  padding: i32,
}

@group(0) @binding(3) var<uniform> window: Window;
@group(0) @binding(4) var<storage> frames: array<f32>;
@group(0) @binding(5) var<storage, read_write> patches: array<vec4f>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let area = window.size * window.size;
  let quads = (area + 3) / 4;
  if (index >= window.count * quads) { return; }

  let origin = block_origin(index / quads);
  var values = vec4f();
  for (var i = 0; i < 4; i++) { // unroll
    let within = 4 * (index % quads) + i;
    let pixel = origin.xy - window.reach + vec2i(within % window.size, within / window.size);
    values[i] = select(0.0, frames[pixel_index(origin.z, mirrored(pixel, window.padding))], within < area);
  }
  patches[index] = values;
}
