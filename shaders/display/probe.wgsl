// What a panel shows at a list of points, bilinear between pixel centres.

@group(0) @binding(4) var<storage> points: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> readings: array<f32>;

fn grey(pixel: vec2i) -> f32 {
  var sum = 0.0;
  for (var frame = 0; frame < grid.frames; frame++) { sum += shown(frame, pixel); }
  return sum / f32(grid.frames);
}

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  if (index >= i32(arrayLength(&points))) { return; }

  let place = points[index] - 0.5;
  let pixel = vec2i(floor(place));
  let share = fract(place);
  let upper = mix(grey(pixel), grey(pixel + vec2i(1, 0)), share.x);
  let lower = mix(grey(pixel + vec2i(0, 1)), grey(pixel + 1), share.x);
  readings[index] = mix(upper, lower, share.y);
}
