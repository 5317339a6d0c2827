// Places a single block, for looking into the network.

@group(0) @binding(1) var<uniform> place: vec4i;

fn block_origin(index: i32) -> vec3i {
  return place.xyz;
}
