// What one layer knows. ISTA, FISTA and BD²N² differ only in these numbers and in `activate`.
// Constants: GROUPS of activations, and whether their inputs are SIGNED.

struct Activation {
  // The LET's c₁ to c₅.
  c: vec4f,
  c5: f32,
  // The soft threshold's ν, or the LET's 1 / τ.
  shape: f32,
}

struct Layer {
  index: i32,
  // η, and the momentum β that is applied to this layer's output.
  step: f32,
  momentum: f32,
  // Back-propagation enters a layer through the one after it.
  next_step: f32,
  next_momentum: f32,
  activations: array<Activation, GROUPS>,
}

@group(0) @binding(3) var<uniform> layer: Layer;

// One quad of one layer on the tape: see record.wgsl.
struct Record {
  u: vec4f,
  descent: vec4f,
  change: vec4f,
}

// One activation's share of a gradient or a direction: c₁ to c₄, then c₅, log τ, log η and β.
// A layer's η and β are with its first activation.
struct Parameters {
  c: vec4f,
  rest: vec4f,
}
