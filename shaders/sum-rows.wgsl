// Sums each run of `length` consecutive rows of a matrix, in a fixed order. One thread makes one
// quad of one run's sum. A long sum is taken in several passes, which also keeps rounding small.

struct Runs {
  // The input is `blocks` matrices of `rows` by `quads`. Runs do not cross from one to the next.
  blocks: i32,
  rows: i32,
  quads: i32,
  length: i32,
}

@group(0) @binding(0) var<uniform> runs: Runs;
@group(0) @binding(1) var<storage> input: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  let runs_per_block = (runs.rows + runs.length - 1) / runs.length;
  let run = index / runs.quads;
  let block = run / runs_per_block;
  if (block >= runs.blocks) { return; }

  let first = (run % runs_per_block) * runs.length;
  var sum = vec4f();
  for (var row = first; row < min(first + runs.length, runs.rows); row++) {
    sum += input[(block * runs.rows + row) * runs.quads + index % runs.quads];
  }
  output[index] = sum;
}
