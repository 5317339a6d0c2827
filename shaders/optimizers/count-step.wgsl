// The step count lives on the GPU, so that every training step is the same list of dispatches.

@group(0) @binding(0) var<storage, read_write> steps_taken: u32;

@compute @workgroup_size(1)
fn main() {
  steps_taken++;
}
