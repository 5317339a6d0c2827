// What one layer knows. ISTA, FISTA and BD²N² differ only in these numbers and in `activate`.

struct Layer {
  index: i32,
  // η, and the momentum β that is applied to this layer's output.
  step: f32,
  momentum: f32,
  // The soft threshold's ν, or the LET's 1 / τ.
  shape: f32,
  // The LET's c₁ to c₅.
  c: vec4f,
  c5: f32,
  // Back-propagation enters a layer through the one after it.
  next_step: f32,
  next_momentum: f32,
}

@group(0) @binding(3) var<uniform> layer: Layer;

// One quad of one layer on the tape: see forward.wgsl.
struct Record {
  u: vec4f,
  descent: vec4f,
  change: vec4f,
}

// One layer's share of a gradient or a direction: c₁ to c₄, then c₅, log τ, log η and β.
struct Parameters {
  c: vec4f,
  rest: vec4f,
}
