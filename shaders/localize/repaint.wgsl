// Paints every emitter into an empty model, once the shape of spots has changed.

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let frame = place_of(index).z;
  if (frame < grid.frames) { paint(frame, slots[index], 1); }
}
