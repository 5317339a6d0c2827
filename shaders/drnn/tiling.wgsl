// Inference covers a frame with blocks `stride` apart. A chunk is as many of them as the network takes at
// once: whole frames, or some rows of blocks from one frame.

struct Tiling {
  block: i32,
  stride: i32,
  // Blocks across and down a frame.
  across: i32,
  down: i32,
  first_frame: i32,
  frames: i32,
  first_row: i32,
  rows: i32,
  // Of the Gaussian weight by which blocks are blended.
  sigma: f32,
}

@group(0) @binding(1) var<uniform> tiling: Tiling;

fn block_origin(index: i32) -> vec3i {
  let row = index / tiling.across;
  let corner = vec2i(index % tiling.across, tiling.first_row + row % tiling.rows) * tiling.stride;
  return vec3i(corner, tiling.first_frame + row / tiling.rows);
}
