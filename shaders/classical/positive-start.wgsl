// Where Richardson-Lucy starts, as the ending of Hᵀy. A pixel that began at its least value could never leave it.

@group(0) @binding(3) var<uniform> lowest: f32;
@group(0) @binding(4) var<storage, read_write> estimate: array<vec4f>;
@group(0) @binding(5) var<storage> trust: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> counted: array<vec4f>;

fn finish(index: i32, y: vec4f, smooth_y: vec4f) {
  estimate[index] = without_filler(site_of(index).quad, max(smooth_y, vec4f(lowest)));
  counted[index] = abs(trust[index]);
}

fn finish_strip(strip: i32) {}
