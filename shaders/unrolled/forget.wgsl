// Inference keeps nothing.

fn record(index: i32, u: vec4f, descent: vec4f, change: vec4f) {}
