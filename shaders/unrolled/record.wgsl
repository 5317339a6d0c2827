// Keeps what a layer did. Its input is u − descent and its output ψ(u), so these three tell everything.

@group(0) @binding(7) var<storage, read_write> tape: array<Record>;

fn record(index: i32, u: vec4f, descent: vec4f, change: vec4f) {
  tape[index] = Record(u, descent, change);
}
