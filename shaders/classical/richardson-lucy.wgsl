// One multiplicative update, as the ending of Hᵀ applied to y / Hx − 1. Dividing by the share of a pixel's
// light that the camera sees makes it right at borders and holes (Bertero and Boccacci 2005).

@group(0) @binding(3) var<uniform> least: f32;
@group(0) @binding(4) var<storage> seen: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> estimate: array<vec4f>;

// A pixel that is barely seen would follow the noise.
const LEAST_SEEN = 0.1;

fn finish(index: i32, misfits: vec4f, gathered: vec4f) {
  let gain = max(1.0 + gathered / max(seen[index], vec4f(LEAST_SEEN)), vec4f());
  estimate[index] = (estimate[index] - least) * gain + least;
}

fn finish_strip(strip: i32) {}
