// One iteration of preconditioned conjugate gradients for (A + γI) x = b, in a single workgroup, so that
// the loop never returns to the CPU. Between iterations the caller puts A · direction into `product`.
// With START it only sets the first direction, from `residual` = b. The preconditioner is WᵀW.

struct System {
  size: i32,
  damping: f32,
}

struct State {
  // rᵀ WᵀW r of the last iteration.
  energy: f32,
  // The solution, then the residual.
  vectors: array<f32>,
}

@group(0) @binding(0) var<uniform> system: System;
@group(0) @binding(1) var<storage> whitening: array<f32>;
@group(0) @binding(2) var<storage> product: array<f32>;
@group(0) @binding(3) var<storage, read_write> direction: array<f32>;
@group(0) @binding(4) var<storage, read_write> state: State;

const THREADS = 64;
var<workgroup> shares: array<f32, THREADS>;
var<workgroup> white: array<f32, MAX_SIZE>;

fn total(lane: i32, share: f32) -> f32 {
  workgroupBarrier();
  shares[lane] = share;
  workgroupBarrier();
  var sum = 0.0;
  for (var i = 0; i < THREADS; i++) { sum += shares[i]; }
  return sum;
}

// Once converged there is nothing left to divide by, and the solution stays put.
fn ratio(above: f32, below: f32) -> f32 {
  return select(0.0, above / below, below > 1e-30);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) local: u32) {
  let lane = i32(local);
  let n = system.size;
  let last_energy = state.energy;

  if (!START) {
    var curvature = 0.0;
    for (var i = lane; i < n; i += THREADS) {
      curvature += direction[i] * (product[i] + system.damping * direction[i]);
    }
    let alpha = ratio(last_energy, total(lane, curvature));
    for (var i = lane; i < n; i += THREADS) {
      state.vectors[i] += alpha * direction[i];
      state.vectors[n + i] -= alpha * (product[i] + system.damping * direction[i]);
    }
  }
  storageBarrier();

  var share = 0.0;
  for (var i = lane; i < n; i += THREADS) {
    var sum = 0.0;
    for (var j = 0; j <= i; j++) { sum += whitening[i * n + j] * state.vectors[n + j]; }
    white[i] = sum;
    share += sum * sum;
  }
  let energy = total(lane, share);
  for (var i = lane; i < n; i += THREADS) {
    var sum = 0.0;
    for (var j = i; j < n; j++) { sum += whitening[j * n + i] * white[j]; }
    if (!START) { sum += ratio(energy, last_energy) * direction[i]; }
    direction[i] = sum;
  }
  if (lane == 0) { state.energy = energy; }
}
