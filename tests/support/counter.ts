import workgroupSource from '../../shaders/workgroup.wgsl?raw';

const source = `
@group(0) @binding(0) var<storage, read_write> counts: array<f32>;

@compute @workgroup_size(1)
fn main(thread: Thread) {
  let index = thread_index(thread, 1);
  if (index < i32(arrayLength(&counts))) { counts[index] += 1.0; }
}`;

/** The cheapest of kernels: each workgroup adds 1 to its own element of `counts`. */
export function countingDispatch(gpu, counts, cost = 1) {
  return gpu.bind({ label: 'count', sources: [workgroupSource, source] }, { counts }, counts.size / 4, cost);
}
