// A layer in reverse: the Jᵀ of the gradient and of JᵀJ v. Bars mark derivatives of the loss.
// The last layer has no next: x̄ stands in for the next ū, and its `next_step` is zero.
// Each strip writes its own sums, since there are no float atomics and a run has to repeat.

// All the strips of one activation, then of the next.
@group(0) @binding(4) var<storage, read_write> partials: array<Parameters>;
// On entry z̄ from two layers on; on exit this layer's z̄'.
@group(0) @binding(5) var<storage, read_write> carried: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> u_bars: array<vec4f>;
@group(0) @binding(7) var<storage> tape: array<Record>;

var<private> sums: array<Parameters, GROUPS>;

// Gives x̄. `gram` is the next layer's gradient step, transposed, applied to its ū.
fn through_momentum(index: i32, next_u_bar: vec4f, gram: vec4f) -> vec4f {
  let z_bar = next_u_bar - layer.next_step * gram;
  let x_bar = (1.0 + layer.momentum) * z_bar - layer.next_momentum * carried[index];
  carried[index] = z_bar;
  return x_bar;
}

fn through_step(index: i32, u_bar: vec4f) {
  u_bars[index] = u_bar;
  // The last layer's momentum leads nowhere.
  let momentum_bar = select(0.0, dot(carried[index], tape[index].change), layer.next_step != 0.0);
  sums[0].rest += vec4f(0.0, 0.0, dot(u_bar, tape[index].descent), momentum_bar);
}

fn finish_strip(strip: i32) {
  for (var group = 0; group < GROUPS; group++) { // unroll
    partials[group * i32(arrayLength(&partials)) / GROUPS + strip] = sums[group];
  }
}
