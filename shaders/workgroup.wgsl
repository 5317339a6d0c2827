// A dispatch is a flat list of workgroups, folded into rows when it is too long for one dimension.
// The last row can overshoot, so every kernel checks its index.

struct Thread {
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) lane: u32,
}

fn workgroup_index(group: vec3u, groups: vec3u) -> i32 {
  return i32(group.y * groups.x + group.x);
}

fn thread_index(thread: Thread, workgroup_size: i32) -> i32 {
  return workgroup_index(thread.group, thread.groups) * workgroup_size + i32(thread.lane);
}
