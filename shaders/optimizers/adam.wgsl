// One step of Adam on every parameter. `rates` has the learning rate for each step, with the
// corrections for the moments' bias already in it.

@group(0) @binding(0) var<storage> steps_taken: u32;
@group(0) @binding(1) var<storage> rates: array<f32>;
@group(0) @binding(2) var<storage> gradient: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> means: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> squares: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> parameters: array<vec4f>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  if (index >= i32(arrayLength(&parameters))) { return; }

  let g = gradient[index];
  let mean = mix(g, means[index], BETA1);
  let square = mix(g * g, squares[index], BETA2);
  means[index] = mean;
  squares[index] = square;
  parameters[index] -= rates[steps_taken] * mean / (sqrt(square) + EPSILON);
}
