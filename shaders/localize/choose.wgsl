// Lists the emitters to be fitted next: unsettled ones whose zones do not overlap, chosen by lot.
// With EVERY it lists them all. The list's order varies from run to run, and nothing depends on it.

struct Tasks {
  count: atomic<i32>,
  describing: i32,
  slots: array<i32>,
}

@group(0) @binding(3) var<storage> unsettled: array<u32>;
@group(0) @binding(4) var<storage, read_write> tasks: Tasks;

// No two pixels of a frame draw the same lot, and a frame's lots do not depend on its batch.
fn lot(pixel: vec2i) -> u32 {
  return hash(u32(pixel_index(0, pixel)) + hash(prior.round));
}

fn wins(place: vec3i) -> bool {
  let own = lot(place.xy);
  let first = max(place.xy - 2 * ZONE, vec2i(-grid.margin));
  let last = min(place.xy + 2 * ZONE, vec2i(grid.width, grid.height) + grid.margin - 1);
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      if (unsettled[pixel_index(place.z, vec2i(x, y))] != 0 && lot(vec2i(x, y)) > own) { return false; }
    }
  }
  return true;
}

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  if (index >= grid.frames * grid.rows * grid.quads * 4) { return; }
  if (EVERY) {
    if (slots[index].brightness == 0.0) { return; }
  } else if (unsettled[index] == 0 || !wins(place_of(index))) {
    return;
  }
  let at = atomicAdd(&tasks.count, 1);
  if (at == 0) { tasks.describing = i32(EVERY); }
  if (at < i32(arrayLength(&tasks.slots))) { tasks.slots[at] = index; }
}
