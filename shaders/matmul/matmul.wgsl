// C = A B for row-major matrices whose sizes are all multiples of 4. Either may be stored transposed.
// There may be several of each, back to back. The file joined after this one supplies
//   fn finish(sums: vec4f, quad: i32, at: i32) -> vec4f   the quad's place in its row, and in `c`
//
// A workgroup of DOWN × ACROSS threads makes a tile of 8 DOWN rows by 8 ACROSS columns. It walks the
// inner dimension DEPTH at a time: the threads copy that slab of A and of B into workgroup storage,
// both with the inner index slowest, and each then adds outer products to its own 8 × 8 outputs,
// which stay in registers. A thread's outputs are two quads half a tile apart in each direction, so
// that neighbouring threads read neighbouring quads.

struct Shape {
  rows: i32,
  columns: i32,
  inner: i32,
  count: i32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> a: array<vec4f>;
@group(0) @binding(2) var<storage> b: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> c: array<vec4f>;

const THREADS = DOWN * ACROSS;
// Quads across a slab.
const A_QUADS = 2 * DOWN;
const B_QUADS = 2 * ACROSS;

var<workgroup> slabs: array<vec4f, DEPTH * (A_QUADS + B_QUADS)>;

// Copies the 4 × 4 block at (inner, outer) of A or B into its slab. Past an edge it is zero.
fn stage(from_a: bool, product: i32, outer: i32, inner: i32, slot: i32) {
  let inner_fastest = select(TRANSPOSE_B, !TRANSPOSE_A, from_a);
  let outer_size = select(shape.columns, shape.rows, from_a);
  var block = mat4x4f();
  if (outer < outer_size && inner < shape.inner && product < shape.count) {
    let pitch = select(outer_size, shape.inner, inner_fastest) / 4;
    let first = product * outer_size * (shape.inner / 4)
      + select(inner * pitch + outer / 4, outer * pitch + inner / 4, inner_fastest);
    for (var i = 0; i < 4; i++) { // unroll
      if (from_a) { block[i] = a[first + i * pitch]; } else { block[i] = b[first + i * pitch]; }
    }
  }
  if (inner_fastest) { block = transpose(block); }
  for (var i = 0; i < 4; i++) { // unroll
    slabs[slot + i * select(B_QUADS, A_QUADS, from_a)] = block[i];
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let lane = i32(thread.lane);
  let tiles_across = (shape.columns + 8 * ACROSS - 1) / (8 * ACROSS);
  let tiles = tiles_across * ((shape.rows + 8 * DOWN - 1) / (8 * DOWN));
  let product = workgroup_index(thread.group, thread.groups) / tiles;
  let tile = workgroup_index(thread.group, thread.groups) % tiles;
  let top = (tile / tiles_across) * 8 * DOWN;
  let left = (tile % tiles_across) * 8 * ACROSS;
  let down = lane / ACROSS;
  let across = lane % ACROSS;
  const B_SLAB = DEPTH * A_QUADS;
  const A_BLOCKS = B_SLAB / 4;
  const B_BLOCKS = DEPTH * B_QUADS / 4;

  var sums: array<vec4f, 16>;
  for (var start = 0; start < shape.inner; start += DEPTH) {
    // The threads that have no block of A to copy start on B.
    for (var block = lane; block < A_BLOCKS; block += THREADS) {
      let k = 4 * (block / A_QUADS);
      let quad = block % A_QUADS;
      stage(true, product, top + 4 * quad, start + k, k * A_QUADS + quad);
    }
    for (var block = THREADS - 1 - lane; block < B_BLOCKS; block += THREADS) {
      let k = 4 * (block / B_QUADS);
      let quad = block % B_QUADS;
      stage(false, product, left + 4 * quad, start + k, B_SLAB + k * B_QUADS + quad);
    }
    workgroupBarrier();
    for (var first = 0; first < DEPTH; first += UNROLLED) {
      for (var j = 0; j < UNROLLED; j++) { // unroll
        let k = first + j;
        let rows = array(slabs[k * A_QUADS + down], slabs[k * A_QUADS + DOWN + down]);
        let columns = array(slabs[B_SLAB + k * B_QUADS + across], slabs[B_SLAB + k * B_QUADS + ACROSS + across]);
        for (var i = 0; i < 16; i++) { // unroll
          sums[i] += rows[i / 8][(i / 2) % 4] * columns[i % 2];
        }
      }
    }
    workgroupBarrier();
  }

  for (var i = 0; i < 16; i++) { // unroll
    let row = top + 4 * ((i / 8) * DOWN + down) + (i / 2) % 4;
    let quad = left / 4 + (i % 2) * ACROSS + across;
    if (row < shape.rows && 4 * quad < shape.columns && product < shape.count) {
      let at = (product * shape.rows + row) * (shape.columns / 4) + quad;
      c[at] = finish(sums[i], quad, at);
    }
  }
}
