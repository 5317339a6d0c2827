// The misfit of Hx where the camera can be believed, as the ending of H. The file joined with it supplies
//   fn misfit(y: vec4f, blurred: vec4f) -> vec4f

@group(0) @binding(4) var<storage> observation: array<vec4f>;
// 1 where a pixel was measured, 0 where it was not, and −1 where the truth is at least as bright.
@group(0) @binding(5) var<storage> trust: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> residuals: array<vec4f>;

fn finish(index: i32, x: vec4f, blurred: vec4f) {
  let difference = misfit(observation[index], blurred);
  residuals[index] = select(trust[index] * difference, max(difference, vec4f()), trust[index] < vec4f());
}

fn finish_strip(strip: i32) {}
