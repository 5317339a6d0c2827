// Marks every emitter to be fitted again.

@group(0) @binding(3) var<storage, read_write> unsettled: array<u32>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  if (place_of(index).z < grid.frames) { unsettled[index] = LONGEST_CHAIN * u32(slots[index].brightness > 0.0); }
}
