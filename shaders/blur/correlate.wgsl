// One correlation with a kernel of any shape: the path for PSFs that are wide or not separable.
// A thread makes one quad. It walks each row of the kernel four taps at a time, and carries the
// quad that it loaded last, so that sixteen products cost two loads.

struct Stencil {
  // Rows above the origin and in all; quads of taps left of the origin and in all.
  above: i32,
  rows: i32,
  left: i32,
  quads: i32,
  // Whether the result is cut to the field of view.
  observe: i32,
}

@group(0) @binding(1) var<uniform> stencil: Stencil;
@group(0) @binding(2) var<storage> taps: array<vec4f>;
@group(0) @binding(3) var<storage> input: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> output: array<vec4f>;

fn load_quad(line: i32, quad: i32) -> vec4f {
  let inside = clamp(quad, 0, grid.quads - 1);
  return select(vec4f(), input[line + inside], quad == inside);
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let site = site_of(index);
  if (site.frame >= grid.frames) { return; }

  var sum = vec4f();
  let top = site.row - stencil.above;
  for (var k = max(0, -top); k < min(stencil.rows, grid.rows - top); k++) {
    let line = index_of(Site(site.frame, top + k, 0));
    var a = load_quad(line, site.quad - stencil.left);
    for (var q = 0; q < stencil.quads; q++) {
      let b = load_quad(line, site.quad - stencil.left + q + 1);
      let w = taps[k * stencil.quads + q];
      sum += w.x * a + w.y * vec4f(a.yzw, b.x) + w.z * vec4f(a.zw, b.xy) + w.w * vec4f(a.w, b.xyz);
      a = b;
    }
  }
  output[index] = select(without_filler(site.quad, sum), observed(site, sum), stencil.observe != 0);
}
