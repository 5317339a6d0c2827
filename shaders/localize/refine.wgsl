// One thread takes one emitter with its nearest neighbours. It fits them as they are, without it, and with it split
// in two, and keeps whichever the evidence favours. It reads the model as it was before the round, and no other
// thread touches the slots of its zone, so the result does not depend on the order of the threads.
// Constants: NEIGHBOURS at most, and CHOICES, which is 1 to fit the group only as it is.

struct Tasks {
  count: i32,
  // Whether to describe each emitter and change nothing.
  describing: i32,
  slots: array<i32>,
}

// The variances are those of the log brightness, the log width, x and y.
struct Row {
  emitter: Emitter,
  variances: vec4f,
  slot: i32,
  background: f32,
  residual: f32,
  // Halved, and packed so that a row is three vec4s.
  stretch: u32,
}

@group(0) @binding(4) var<storage> model: array<i32>;
@group(0) @binding(5) var<storage> pixels: array<vec2f>;
@group(0) @binding(6) var<storage> tasks: Tasks;
@group(0) @binding(7) var<storage, read_write> unsettled: array<u32>;
@group(0) @binding(8) var<storage, read_write> rows: array<Row>;
@group(0) @binding(9) var<storage> trust: array<f32>;

// In widths of the PSF.
const NEIGHBOURLY = 3.2;
const WINDOW_REACH = 2.7;
// The group's first place is kept for the second half of a split.
const SPARE = 0;

var<private> homes: array<i32, GROUP>;

fn gather(centre: vec3i) -> Group {
  var group = Group();
  var distances: array<f32, GROUP>;
  for (var k = 0; k < GROUP; k++) { // unroll
    group[k] = Emitter(vec2f(centre.xy), 0.0, prior.log_width);
    distances[k] = NEIGHBOURLY * exp(prior.log_width);
    homes[k] = -1;
  }
  homes[LAST] = pixel_index(centre.z, centre.xy);
  group[LAST] = slots[homes[LAST]];
  for (var i = 0; i < (2 * ZONE + 1) * (2 * ZONE + 1) && NEIGHBOURS > 0; i++) {
    let pixel = centre.xy + vec2i(i % (2 * ZONE + 1), i / (2 * ZONE + 1)) - ZONE;
    var home = pixel_index(centre.z, pixel);
    if (!on_grid(pixel) || home == homes[LAST] || slots[home].brightness == 0.0) { continue; }
    var other = slots[home];
    var apart = distance(other.place, group[LAST].place);
    // An insertion sort, with the nearest just before the last.
    for (var j = 0; j < NEIGHBOURS; j++) { // unroll
      const k = LAST - 1 - j;
      if (apart < distances[k]) {
        let was = group[k];
        let was_home = homes[k];
        let was_apart = distances[k];
        group[k] = other;
        homes[k] = home;
        distances[k] = apart;
        other = was;
        home = was_home;
        apart = was_apart;
      }
    }
  }
  return group;
}

// Gives the direction in which the residual is drawn out around the last emitter.
fn open_window(frame: i32, members: Group) -> vec2f {
  let anchor = members[LAST];
  var low = anchor.place;
  var high = anchor.place;
  for (var k = 0; k < GROUP; k++) { // unroll
    low = min(low, members[k].place);
    high = max(high, members[k].place);
  }
  let reach = WINDOW_REACH * exp(prior.log_width);
  corner = max(vec2i(round(low - reach)), vec2i());
  size = clamp(min(vec2i(round(high + reach)) + 1, vec2i(grid.width, grid.height)) - corner, vec2i(), vec2i(SIDE));
  var stretch = vec2f(1e-9, 0.0);
  for (var i = 0; i < size.x * size.y; i++) {
    let pixel = corner + vec2i(i % size.x, i / size.x);
    let at = pixel_index(frame, pixel);
    most_brightness = max(most_brightness, 8.0 * TAU * exp(2.0 * prior.log_width) * (abs(pixels[at].x) + 1.0));
    var others = select(f32(model[at]) / STEPS_PER_UNIT, 0.0, NEIGHBOURS == 0);
    let offset = vec2f(pixel) - anchor.place;
    stretch += max(trust[at], 0.0) * (pixels[at].x - others) * spot(anchor, pixel) * vec2f(offset.x * offset.x - offset.y * offset.y, 2.0 * offset.x * offset.y);
    for (var k = 0; k < GROUP; k++) { // unroll
      if (NEIGHBOURS > 0) { others -= spot(members[k], pixel); }
    }
    window[i] = Seen(pixels[at].x - others, pack2x16float(vec2f(clamp(pixels[at].y + others, -6e4, 6e4), trust[at])));
  }
  let angle = 0.5 * atan2(stretch.y, stretch.x);
  return vec2f(cos(angle), sin(angle));
}

// A close neighbour takes over the light.
fn without_last(members: Group) -> Group {
  var group = members;
  let near = group[LAST - 1];
  if (near.brightness > 0.0 && distance(near.place, group[LAST].place) < 2.0 * exp(prior.log_width)) {
    group[LAST - 1].brightness += group[LAST].brightness;
    group[LAST - 1].place = mix(group[LAST].place, near.place, near.brightness / group[LAST - 1].brightness);
  }
  group[LAST].brightness = 0.0;
  return group;
}

fn with_last_split(members: Group, along: vec2f) -> Group {
  var group = members;
  let half = Emitter(group[LAST].place, 0.5 * group[LAST].brightness, prior.log_width);
  group[SPARE] = half;
  group[LAST] = half;
  group[SPARE].place += 0.45 * exp(prior.log_width) * along;
  group[LAST].place -= 0.45 * exp(prior.log_width) * along;
  return group;
}

// The free slot of the zone that is nearest to a place, or −1.
fn free_slot(centre: vec3i, place: vec2f) -> i32 {
  let nearest = clamp(vec2i(round(place)), centre.xy - ZONE, centre.xy + ZONE);
  var best = 1e9;
  var slot = -1;
  for (var i = 0; i < 9; i++) {
    let pixel = nearest + vec2i(i % 3, i / 3) - 1;
    let at = pixel_index(centre.z, pixel);
    let apart = distance(vec2f(pixel), place);
    if (all(abs(pixel - centre.xy) <= vec2i(ZONE)) && on_grid(pixel) && apart < best && slots[at].brightness == 0.0) {
      best = apart;
      slot = at;
    }
  }
  return slot;
}

fn settle(centre: vec3i, before: Group, after: Group, reshaped: bool) {
  var old = before;
  var next = after;
  var waiting: array<u32, GROUP>;
  var stirred = reshaped;
  let chain = unsettled[homes[LAST]] - 1;
  for (var k = 0; k < GROUP; k++) {
    if (homes[k] < 0) { continue; }
    waiting[k] = select(unsettled[homes[k]], 0u, k == LAST);
    stirred |= distance(old[k].place, next[k].place) > 0.15 * exp(prior.log_width);
    unsettled[homes[k]] = 0;
    slots[homes[k]].brightness = 0.0;
    paint(centre.z, old[k], -1);
  }
  for (var k = 0; k < GROUP; k++) {
    let slot = select(-1, free_slot(centre, next[k].place), next[k].brightness > 0.0);
    if (slot < 0) { continue; }
    slots[slot] = next[k];
    unsettled[slot] = max(waiting[k], chain * u32(NEIGHBOURS > 0 && (reshaped || (stirred && k != LAST))));
    paint(centre.z, next[k], 1);
  }
}

fn describe(task: i32, centre: vec3i, members: Group, fit: Fit) {
  // The rows of the corner's inverse; the squares down each column add up to a variance.
  var inverse = mat4x4f();
  var variances = vec4f();
  for (var r = 0; r < 4; r++) { // unroll
    inverse[r][r] = 1.0;
    for (var c = 0; c < r; c++) { // unroll
      inverse[r] -= fit.corner[r][c] * inverse[c];
    }
    inverse[r] /= fit.corner[r][r];
    variances += inverse[r] * inverse[r];
  }
  let inside = clamp(centre.xy, vec2i(), vec2i(grid.width, grid.height) - 1);
  let background = pixels[pixel_index(centre.z, inside)].y + fit.nuisances.x;
  let residual = sqrt(fit.squares / f32(max(size.x * size.y, 1)));
  rows[task] = Row(members[LAST], variances, homes[LAST], background, residual, pack2x16snorm(0.5 * fit.nuisances.yz));
}

@compute @workgroup_size(32)
fn main(thread: Thread) {
  let task = thread_index(thread, 32);
  if (task >= min(tasks.count, i32(arrayLength(&tasks.slots)))) { return; }
  let centre = place_of(tasks.slots[task]);
  let members = gather(centre);
  let along = open_window(centre.z, members);

  let describing = tasks.describing != 0;
  var plain = Fit(members, vec3f(0.0, prior.stretch), 0.0, 0.0, 0.0, mat4x4f());
  var best = plain;
  var chosen = 0;
  for (var choice = 0; choice < select(CHOICES, 1, describing); choice++) {
    var start = plain.group;
    if (choice == 1) { start = without_last(start); }
    if (choice == 2) { start = with_last_split(start, along); }
    let fit = fitted(start, plain.nuisances, select(ITERATIONS, 3, describing));
    if (choice == 0) { plain = fit; }
    // Going back and forth between equals would never end.
    if (choice == 0 || fit.cost < best.cost - 0.1) {
      best = fit;
      chosen = choice;
    }
  }
  if (describing) { describe(task, centre, members, best); } else { settle(centre, members, best.group, chosen != 0); }
}
