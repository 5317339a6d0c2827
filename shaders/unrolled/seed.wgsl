// Starts a backward pass with x̄ over the observed pixels. By KIND:
// 0, the error, for the gradient; 1, the tangent, for curvature; 2, random signs, to sketch curvature.
// Each quad's squared x̄ is kept too, which for the error sums to twice the loss.
// With WEIGHTED, each pixel's error is first multiplied by its `emphasis`.

@group(0) @binding(1) var<uniform> probe: vec4u;
@group(0) @binding(2) var<storage> estimate: array<vec4f>;
@group(0) @binding(3) var<storage> truth: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> seeds: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> squares: array<vec4f>;
@group(0) @binding(6) var<storage> emphasis: array<vec4f>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let site = site_of(index);
  if (site.frame >= grid.frames) { return; }

  var seed = estimate[index];
  if (KIND == 0) { seed -= truth[index]; }
  if (KIND == 2) {
    let bits = vec4u(hash(u32(index) + hash(probe.x))) >> vec4u(28, 29, 30, 31);
    seed = 2.0 * vec4f(bits & vec4u(1)) - 1.0;
  }
  var weight = vec4f(1.0);
  if (WEIGHTED) { weight = emphasis[index]; }
  seed = observed(site, select(weight * seed, seed, KIND == 2));
  seeds[index] = weight * seed;
  squares[index] = seed * seed;
}
