// Replaces saturated pixels, and with HOLES all others that the camera did not see, by what it would have seen
// of an estimate. It is the ending of H.

@group(0) @binding(3) var<storage> observation: array<vec4f>;
@group(0) @binding(4) var<storage> trust: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> output: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> new_trust: array<vec4f>;
// The estimate's margin alone.
@group(0) @binding(7) var<storage, read_write> surroundings: array<vec4f>;

fn finish(index: i32, x: vec4f, blurred: vec4f) {
  let y = observation[index];
  let known = select(y, max(y, blurred), trust[index] < vec4f());
  output[index] = select(known, blurred, (trust[index] == vec4f()) & vec4<bool>(HOLES));
  new_trust[index] = abs(trust[index]);
  surroundings[index] = x - observed(site_of(index), x);
}

fn finish_strip(strip: i32) {}
