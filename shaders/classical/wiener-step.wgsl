// A Newton step with momentum, as the ending of the damped inverse applied to the gradient.

struct Step {
  length: f32,
  momentum: f32,
}

@group(0) @binding(3) var<uniform> step: Step;
@group(0) @binding(4) var<storage, read_write> estimate: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> extrapolated: array<vec4f>;

fn finish(index: i32, gradient: vec4f, direction: vec4f) {
  let x = extrapolated[index] + step.length * direction;
  extrapolated[index] = x + step.momentum * (x - estimate[index]);
  estimate[index] = x;
}

fn finish_strip(strip: i32) {}
