// Too little is known of a light far beyond the camera's range to explain its halo, and trying to would send
// rings far out. With MARK this finds such lights, where a first estimate overshoots among saturated pixels.
// Without, it withdraws trust from all that they shine on.

struct Glare {
  // The Cholesky factor of the PSF's covariance.
  spread_x: f32,
  spread_xy: f32,
  spread_y: f32,
  dazzling: f32,
}

@group(0) @binding(1) var<uniform> glare: Glare;
@group(0) @binding(2) var<storage> estimate: array<f32>;
@group(0) @binding(3) var<storage, read_write> marks: array<f32>;
@group(0) @binding(4) var<storage, read_write> trust: array<f32>;

// Rings shaped like the PSF, out to REACH of its deviations.
const REACH = 3.0;
const RINGS = 8;
const SPOKES = 12;

fn index_around(place: vec3i, i: i32) -> i32 {
  let ring = (i + SPOKES - 1) / SPOKES;
  let angle = radians(360.0) * (f32(i % SPOKES) + 0.5 * f32(ring % 2)) / SPOKES;
  let spoke = REACH * f32(ring) / RINGS * vec2f(cos(angle), sin(angle));
  let offset = vec2i(round(vec2f(glare.spread_x * spoke.x, glare.spread_xy * spoke.x + glare.spread_y * spoke.y)));
  return pixel_index(place.z, clamp(place.xy + offset, vec2i(), vec2i(grid.width, grid.height) - 1));
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let place = place_of(index);
  if (place.z >= grid.frames || !in_frame(place.xy)) { return; }

  var found = false;
  if (MARK) {
    for (var i = 0; i <= RINGS * SPOKES / 2 && estimate[index] > glare.dazzling && !found; i++) {
      found = trust[index_around(place, i)] < 0.0;
    }
    marks[index] = f32(found);
  } else {
    for (var i = 0; i <= RINGS * SPOKES && !found; i++) { found = marks[index_around(place, i)] > 0.0; }
    if (found) { trust[index] = 0.0; }
  }
}
