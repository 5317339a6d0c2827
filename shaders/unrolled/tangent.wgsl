// forward.wgsl differentiated along one direction in parameter space: the J of JᵀJ v.
// `field`, `estimate` and `extrapolated` hold the tangents of z, x and z'.

@group(0) @binding(4) var<storage> direction: array<Parameters>;
@group(0) @binding(5) var<storage, read_write> estimate: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> extrapolated: array<vec4f>;
@group(0) @binding(7) var<storage> tape: array<Record>;

fn finish(index: i32, dz: vec4f, gram: vec4f) {
  let d = direction[layer.index];
  let was = tape[index];
  let psi = let_derivatives(was.u);
  let du = dz - layer.step * gram + d.rest.z * was.descent;
  let by_coefficients = d.c.x + psi.q * (d.c.y + psi.q * (d.c.z + psi.q * (d.c.w + psi.q * d.rest.x)));
  let dx = psi.by_input * du + psi.by_c1 * by_coefficients + psi.by_log_tau * d.rest.y;
  extrapolated[index] = dx + layer.momentum * (dx - estimate[index]) + d.rest.w * was.change;
  estimate[index] = dx;
}

fn finish_strip(strip: i32) {}
