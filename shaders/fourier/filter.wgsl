// The last forward stage, the filter, and the first inverse stage. A response of zeros stops at the spectrum.

// The filter is (real · Re H + i imaginary · Im H + unit) / (power · |H|² + flat + slope · |∇|²).
struct Response {
  real: f32,
  imaginary: f32,
  unit: f32,
  power: f32,
  flat: f32,
  slope: f32,
}

@group(0) @binding(4) var<uniform> response: Response;
// One frame for all, or one for each.
@group(0) @binding(5) var<storage> transfer: array<Complex>;
@group(0) @binding(6) var<storage> roughness: array<Complex>;

// The final transform of length 4, between the columns of one point.
fn across_columns(z: Complex, direction: f32) -> Complex {
  let sums = mat2x2f(z[0].xy + z[0].zw, z[1].xy + z[1].zw);
  let differences = mat2x2f(z[0].xy - z[0].zw, z[1].xy - z[1].zw);
  let re = vec2f(sums[0].y, direction * differences[1].y);
  let im = vec2f(sums[1].y, -direction * differences[0].y);
  let first_re = vec2f(sums[0].x, differences[0].x);
  let first_im = vec2f(sums[1].x, differences[1].x);
  return Complex(vec4f(first_re + re, first_re - re), vec4f(first_im + im, first_im - im));
}

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  if (index >= stage.threads) { return; }
  let filtering = response.power + response.flat > 0.0;
  load_points(index);
  forward(index);
  let own = (index * RADIX) % i32(arrayLength(&transfer));
  let common_to_all = (index * RADIX) % (stage.rows * stage.quads);
  for (var k = 0; k < RADIX; k++) { // unroll
    points[k] = across_columns(points[k], 1.0);
    if (filtering) {
      let h = transfer[own + k];
      let prior = response.flat + response.slope * abs(roughness[common_to_all + k][0]);
      let below = response.power * (h[0] * h[0] + h[1] * h[1]) + prior;
      let gain = Complex((response.real * h[0] + response.unit) / below, response.imaginary * h[1] / below);
      points[k] = across_columns(times(points[k], gain), -1.0);
    }
  }
  if (filtering) { inverse(index); }
  store_points(index);
}
