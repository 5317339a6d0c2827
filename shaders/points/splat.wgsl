// Adds points to a square tile, each as a Gaussian integrated over the tile's pixels, cut off at REACH deviations.
// A point has `lanes` threads, which take turns over strips four pixels wide.
// Sums are 64-bit fixed point: there are no float atomics, and whole numbers add up the same in any order.

struct Placing {
  count: i32,
  lanes: i32,
  // The tile's corner in camera pixels, and its own pixels to one of those.
  corner: vec2f,
  scale: f32,
}

@group(0) @binding(0) var<uniform> placing: Placing;
@group(0) @binding(1) var<storage> points: array<f32>;
@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;

// The share of the cut-off Gaussian below each distance (Abramowitz and Stegun 26.2.17).
fn share_below(distance: vec4f, sigma: f32) -> vec4f {
  let z = min(abs(distance) / sigma, vec4f(REACH));
  let t = 1.0 / (1.0 + 0.2316419 * z);
  let series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  let tail = max(vec4f(), (0.39894228 * series * exp(-0.5 * z * z) - TAIL) / (1.0 - 2.0 * TAIL));
  return select(1.0 - tail, tail, distance < vec4f());
}

// Of four pixels, the first of which begins at this distance.
fn shares_from(distance: f32, sigma: f32) -> vec4f {
  let edges = distance + vec4f(0.0, 1.0, 2.0, 3.0);
  return max(vec4f(), share_below(edges + 1.0, sigma) - share_below(edges, sigma));
}

fn add(pixel: vec2i, share: f32) {
  let amount = u32(share * UNIT + 0.5);
  if (amount == 0 || any(pixel >= vec2i(SIDE))) { return; }
  let at = 2 * (pixel.y * SIDE + pixel.x);
  let before = atomicAdd(&sums[at], amount);
  if (before + amount < before) { atomicAdd(&sums[at + 1], 1); }
}

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let index = thread_index(thread, 64);
  let point = index / placing.lanes;
  if (point >= placing.count) { return; }
  let place = (vec2f(points[3 * point], points[3 * point + 1]) - placing.corner) * placing.scale;
  let sigma = max(points[3 * point + 2] * placing.scale, 1e-6);
  let first = vec2i(clamp(floor(place - REACH * sigma), vec2f(), vec2f(SIDE)));
  let last = vec2i(clamp(floor(place + REACH * sigma), vec2f(-1.0), vec2f(SIDE - 1)));
  if (first.y > last.y) { return; }

  for (var x = first.x + 4 * (index % placing.lanes); x <= last.x; x += 4 * placing.lanes) {
    let across = shares_from(f32(x) - place.x, sigma);
    for (var y = first.y; y <= last.y; y += 4) {
      let down = shares_from(f32(y) - place.y, sigma);
      for (var j = 0; j < 4; j++) {
        for (var i = 0; i < 4; i++) { add(vec2i(x + i, y + j), across[i] * down[j]); }
      }
    }
  }
}
