// Two separable correlations with the field of view between them, in one pass over memory.
// With the PSF's flipped taps first and its own second, that is HᵀH, exact at the borders.
// With a unit impulse in either place it is H or Hᵀ.
//
// The two axes commute, so both vertical filters go first. A thread streams down its strip and
// keeps the window in registers; neighbouring threads read neighbouring quads. The strips are then
// shared, and both horizontal filters read HALO quads to each side. The HALO threads at each end
// of a workgroup only feed their neighbours.
//
// Constants: THREADS, ROWS, RADIUS, TAPS = 2 RADIUS + 1, HALO = ceil(RADIUS / 2),
// and the loop bounds TALL = ROWS + 2 RADIUS, WIDE = 4 + 2 RADIUS and SPAN = 2 HALO + 1.

// x and y: the first and second vertical filter. z and w: the horizontal ones.
@group(0) @binding(2) var<uniform> taps: array<vec4f, TAPS>;

var<workgroup> strips: array<vec4f, ROWS * THREADS>;

fn load_row(top: Site, row: i32) -> vec4f {
  let inside = clamp(row, 0, grid.rows - 1);
  return select(vec4f(), field[index_of(Site(top.frame, inside, top.quad))], row == inside);
}

fn filter_vertically(top: Site, lane: i32) {
  var window: array<vec4f, TALL + 2 * RADIUS>;
  var sums: array<vec4f, ROWS>;
  for (var k = 0; k < TAPS; k++) { // unroll
    if (k > 0) { window[max(k - 1, 0)] = load_row(top, top.row - 2 * RADIUS + k - 1); }
  }
  for (var j = 0; j < TALL; j++) { // unroll
    window[j + 2 * RADIUS] = load_row(top, top.row + j);
    var first = vec4f();
    for (var k = 0; k < TAPS; k++) { // unroll
      first += taps[k].x * window[j + k];
    }
    first = select(vec4f(), first, row_observed(top.row - RADIUS + j));
    for (var r = 0; r < ROWS; r++) { // unroll
      if (j >= r && j - r < TAPS) { sums[r] += taps[clamp(j - r, 0, TAPS - 1)].y * first; }
    }
  }
  for (var r = 0; r < ROWS; r++) { // unroll
    strips[r * THREADS + lane] = sums[r];
  }
}

fn filter_horizontally(quad: i32, centre: i32) -> vec4f {
  var window: array<vec4f, SPAN>;
  for (var s = 0; s < SPAN; s++) { // unroll
    window[s] = select(vec4f(), strips[centre + s - HALO], u32(quad + s - HALO) < u32(grid.quads));
  }
  var first: array<f32, WIDE>;
  for (var j = 0; j < WIDE; j++) { // unroll
    var sum = 0.0;
    for (var k = 0; k < TAPS; k++) { // unroll
      const column = 4 * HALO - 2 * RADIUS + j + k;
      sum += taps[k].z * window[column / 4][column % 4];
    }
    first[j] = select(0.0, sum, column_observed(4 * quad - RADIUS + j));
  }
  var second = vec4f();
  for (var k = 0; k < TAPS; k++) { // unroll
    second += taps[k].w * vec4f(first[k], first[k + 1], first[k + 2], first[k + 3]);
  }
  return without_filler(quad, second);
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let lane = i32(thread.lane);
  let strip = thread_index(thread, THREADS - 2 * HALO) - HALO;
  let top = strip_site(max(strip, 0));
  let in_batch = top.frame < grid.frames;
  if (in_batch) { filter_vertically(top, lane); }
  workgroupBarrier();
  if (!in_batch || lane < HALO || lane >= THREADS - HALO) { return; }

  for (var r = 0; r < min(ROWS, grid.rows - top.row); r++) {
    let index = index_of(top) + r * grid.quads;
    finish(index, field[index], filter_horizontally(top.quad, r * THREADS + lane));
  }
  finish_strip(strip);
}
