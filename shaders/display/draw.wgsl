// Colours a panel straight from the float buffers. Zoomed out, a screen pixel takes the most extreme of
// the image pixels that it covers, so that a lone spike never falls between samples.

@group(0) @binding(4) var<storage> colours: array<u32, 256>;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1) * 4.0 - 1.0, f32(index >> 1) * 4.0 - 1.0, 0.0, 1.0);
}

fn image_point(screen: vec2f) -> vec2f {
  return look.centre + (screen - 0.5 * look.size) / look.zoom;
}

@fragment
fn colour(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let frame = vec2i(grid.width, grid.height);
  var first = vec2i(floor(image_point(position.xy)));
  var last = first;
  if (look.zoom < 1.0) {
    first = vec2i(round(image_point(position.xy - 0.5)));
    last = max(first, vec2i(round(image_point(position.xy + 0.5))) - 1);
  }
  if (any(last < vec2i()) || any(first >= frame)) { return vec4f(); }

  var value = shown(first);
  for (var y = max(first.y, 0); y <= min(last.y, frame.y - 1); y++) {
    for (var x = max(first.x, 0); x <= min(last.x, frame.x - 1); x++) {
      let other = shown(vec2i(x, y));
      value = select(value, other, select(other > value, abs(other) > abs(value), look.is_signed != 0.0));
    }
  }
  let share = saturate((value - look.range.x) / (look.range.y - look.range.x));
  return unpack4x8unorm(colours[u32(round(share * 255.0))]);
}
