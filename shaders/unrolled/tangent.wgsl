// A layer differentiated along one direction in parameter space: the J of JᵀJ v.
// `estimate` and `extrapolated` hold the tangents of x and z'.

@group(0) @binding(4) var<storage> direction: array<array<Parameters, GROUPS>>;
@group(0) @binding(5) var<storage, read_write> estimate: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> extrapolated: array<vec4f>;
@group(0) @binding(7) var<storage> tape: array<Record>;

fn tangent_of_u(index: i32, dz: vec4f, gram: vec4f) -> vec4f {
  return dz - layer.step * gram + direction[layer.index][0].rest.z * tape[index].descent;
}

fn advance_tangent(index: i32, dx: vec4f) {
  let by_momentum = direction[layer.index][0].rest.w * tape[index].change;
  extrapolated[index] = dx + layer.momentum * (dx - estimate[index]) + by_momentum;
  estimate[index] = dx;
}

fn finish_strip(strip: i32) {}
