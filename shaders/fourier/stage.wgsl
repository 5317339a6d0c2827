// A stage between the first and the last, forward or INVERSE.

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  if (index >= stage.threads) { return; }
  load_points(index);
  if (INVERSE) { inverse(index); } else { forward(index); }
  store_points(index);
}
