// Filters down the lines and stores the frame transposed, so that the next pass filters the other axis the same way.

@group(0) @binding(3) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let quad = index % band.quads;
  let group = index / band.quads % band.groups;
  let frame = index / (band.quads * band.groups);
  if (frame >= grid.frames) { return; }
  let block = transpose(block_of(frame, group, quad));
  for (var c = 0; c < 4; c++) { // unroll
    output[((frame * band.quads + quad) * 4 + c) * band.groups + group] = block[c];
  }
}
