// Training takes its blocks from random places, anew at each step.

// The lines that blocks may start on, counted through all the frames.
struct Sampling {
  block: i32,
  seed: u32,
  first_line: u32,
  lines: u32,
}

@group(0) @binding(1) var<uniform> sampling: Sampling;
@group(0) @binding(2) var<storage> steps_taken: u32;

fn block_origin(index: i32) -> vec3i {
  let places = max(vec2i(grid.width, grid.height) - sampling.block + 1, vec2i(1));
  let draw = hash(u32(index) + hash(steps_taken + hash(sampling.seed)));
  let line = i32(sampling.first_line + draw % sampling.lines);
  return vec3i(i32(hash(draw) % u32(places.x)), line % places.y, line / places.y);
}
