// Takes the observed pixels off the grid and lays them back to back, as a file has them.

@group(0) @binding(1) var<storage> frames: array<f32>;
@group(0) @binding(2) var<storage, read_write> packed: array<f32>;

@compute @workgroup_size(256)
fn main(thread: Thread) {
  let index = thread_index(thread, 256);
  let line = index / grid.width;
  if (line >= grid.height * grid.frames) { return; }
  packed[index] = frames[pixel_index(line / grid.height, vec2i(index % grid.width, line % grid.height))];
}
