// Adds a chunk's share of the Gaussian-weighted average of overlapping blocks (DRNN, section 3.3).
// Each thread gathers for one pixel, so no atomics are needed.

@group(0) @binding(2) var<storage> blocks: array<f32>;
@group(0) @binding(3) var<storage, read_write> estimate: array<f32>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let lines = (tiling.rows - 1) * tiling.stride + tiling.block;
  let line = index / grid.width;
  let frame = line / lines;
  let pixel = vec2i(index % grid.width, tiling.first_row * tiling.stride + line % lines);
  if (frame >= tiling.frames || pixel.y >= grid.height) { return; }

  let pitch = (tiling.block * tiling.block + 3) / 4 * 4;
  let first = max(pixel - tiling.block + tiling.stride, vec2i()) / tiling.stride;
  let last = min(pixel / tiling.stride, vec2i(tiling.across, tiling.down) - 1);
  var sum = 0.0;
  var total = 0.0;
  for (var j = first.y; j <= last.y; j++) {
    for (var i = first.x; i <= last.x; i++) {
      let within = pixel - vec2i(i, j) * tiling.stride;
      let offset = (vec2f(within) - 0.5 * f32(tiling.block - 1)) / tiling.sigma;
      let weight = exp(-0.5 * dot(offset, offset));
      total += weight;
      let row = j - tiling.first_row;
      if (row >= 0 && row < tiling.rows) {
        let block = (frame * tiling.rows + row) * tiling.across + i;
        sum += weight * blocks[block * pitch + within.y * tiling.block + within.x];
      }
    }
  }
  estimate[pixel_index(tiling.first_frame + frame, pixel)] += sum / total;
}
