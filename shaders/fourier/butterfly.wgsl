// One stage of a mixed-radix Fourier transform, in place. A thread holds RADIX points, `stride` apart,
// and each point is four neighbouring columns. Forward stages decimate in frequency and inverse ones
// in time, so the spectrum stays in digit-reversed order: a convolution never needs it sorted.
//
// Constants: RADIX, PAIRS = floor((RADIX − 1) / 2) and TONES = floor(RADIX / 2) + 1.

// The real parts, then the imaginary ones.
alias Complex = mat2x4f;

struct Stage {
  threads: i32,
  stride: i32,
  // Neighbouring threads that share a twiddle factor.
  sharing: i32,
  // The shape of a frame of points.
  quads: i32,
  rows: i32,
}

@group(0) @binding(1) var<uniform> stage: Stage;
@group(0) @binding(2) var<storage> twiddles: array<Complex>;
@group(0) @binding(3) var<storage, read_write> plane: array<Complex>;

var<private> points: array<Complex, RADIX>;

fn times(a: Complex, b: Complex) -> Complex {
  return Complex(a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]);
}

fn first_point(index: i32) -> i32 {
  return (index / stage.stride) * stage.stride * RADIX + index % stage.stride;
}

fn load_points(index: i32) {
  let first = first_point(index);
  for (var n = 0; n < RADIX; n++) { // unroll
    points[n] = plane[first + n * stage.stride];
  }
}

fn store_points(index: i32) {
  let first = first_point(index);
  for (var n = 0; n < RADIX; n++) { // unroll
    plane[first + n * stage.stride] = points[n];
  }
}

// Points n and RADIX − n share their cosines, and so do the results, which saves three quarters of the products.
fn small_transform(direction: f32) {
  var sums: array<Complex, PAIRS + 1>;
  var differences: array<Complex, PAIRS + 1>;
  for (var n = 0; n < PAIRS; n++) { // unroll
    sums[n] = points[n + 1] + points[RADIX - 1 - n];
    differences[n] = points[n + 1] - points[RADIX - 1 - n];
  }
  let middle = points[RADIX / 2] * f32(1 - RADIX % 2);
  let ends = array(points[0] + middle, points[0] - middle);
  for (var k = 0; k < TONES; k++) { // unroll
    var even = ends[k % 2];
    var odd = Complex();
    for (var n = 0; n < PAIRS; n++) { // unroll
      const angle = radians(360.0) * f32((n + 1) * k % RADIX) / RADIX;
      if (abs(cos(angle)) > 1e-4) { even += sums[n] * cos(angle); }
      if (abs(sin(angle)) > 1e-4) { odd += differences[n] * sin(angle); }
    }
    let turned = Complex(odd[1], -odd[0]) * direction;
    points[(RADIX - k) % RADIX] = even - turned;
    points[k] = even + turned;
  }
}

fn twiddle(index: i32, direction: f32) {
  let stored = twiddles[(index % stage.stride) / stage.sharing];
  let root = Complex(stored[0], direction * stored[1]);
  var power = root;
  for (var k = 0; k < RADIX; k++) { // unroll
    if (k > 0) {
      points[k] = times(points[k], power);
      power = times(power, root);
    }
  }
}

fn forward(index: i32) {
  small_transform(1.0);
  twiddle(index, 1.0);
}

fn inverse(index: i32) {
  twiddle(index, -1.0);
  small_transform(-1.0);
}
