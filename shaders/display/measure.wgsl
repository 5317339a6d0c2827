// The histogram of what a panel shows, and the sum of its squares. A workgroup takes one row, and counts
// in its own storage first, because most pixels of a sparse image fall into one bin.

@group(0) @binding(4) var<storage, read_write> histogram: array<atomic<u32>, BINS>;
// One for each thread.
@group(0) @binding(5) var<storage, read_write> squares: array<f32>;

var<workgroup> counts: array<atomic<u32>, BINS>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let row = workgroup_index(thread.group, thread.groups);
  let lane = i32(thread.lane);
  // A workgroup past the last row has nothing to count, but may not leave before the barrier.
  let width = select(0, grid.width * grid.frames, row < grid.height);

  var sum = 0.0;
  for (var x = lane; x < width; x += THREADS) {
    let value = shown(x / grid.width, vec2i(x % grid.width, row));
    sum += value * value;
    let share = (value - look.domain.x) / (look.domain.y - look.domain.x);
    atomicAdd(&counts[i32(clamp(share * BINS, 0.0, BINS - 1))], 1);
  }
  if (width > 0) { squares[row * THREADS + lane] = sum; }
  workgroupBarrier();
  for (var bin = lane; bin < BINS; bin += THREADS) {
    let count = atomicLoad(&counts[bin]);
    if (count > 0) { atomicAdd(&histogram[bin], count); }
  }
}
