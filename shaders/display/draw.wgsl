// Colours a panel straight from the float buffers. Zoomed out, a screen pixel takes the mean of the image pixels
// that it covers or, for point sources, the most extreme, so that a lone spike never falls between samples.

@group(0) @binding(4) var<storage> colours: array<u32, 256>;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1) * 4.0 - 1.0, f32(index >> 1) * 4.0 - 1.0, 0.0, 1.0);
}

fn image_point(screen: vec2f) -> vec2f {
  return look.centre + (screen - 0.5 * look.size) / look.zoom;
}

fn share_of_range(frame: i32, first: vec2i, last: vec2i) -> f32 {
  var extreme = shown(frame, first);
  var sum = 0.0;
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let other = shown(frame, vec2i(x, y));
      extreme = select(extreme, other, select(other > extreme, abs(other) > abs(extreme), look.is_signed != 0.0));
      sum += other;
    }
  }
  let size = last - first + 1;
  let value = select(extreme, sum / f32(size.x * size.y), look.is_smooth != 0.0);
  return (value - look.range.x) / (look.range.y - look.range.x);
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
  if (any(last < vec2i()) || any(first >= frame)) { discard; }

  var shares = vec3f();
  for (var i = 0; i < grid.frames; i++) { shares[i] = share_of_range(i, max(first, vec2i()), min(last, frame - 1)); }
  var rgb = saturate(shares);
  if (grid.frames == 1 || look.is_signed != 0.0) {
    let share = saturate((shares.x + shares.y + shares.z) / f32(grid.frames));
    rgb = unpack4x8unorm(colours[u32(round(share * 255.0))]).rgb;
  }
  return vec4f(look.brightness * rgb, 1.0);
}
