// An undecimated wavelet frame, W, and its transpose in one pass: the piecewise linear framelets of
// Ron and Shen (1997). Their three filters along each axis give a smooth band, which is left alone,
// and eight bands of detail. The ending says what to add to each detail, and `finish` gets Wᵀ of that:
//   fn correction(group: i32, detail: vec4f, companions_detail: vec4f, own: bool) -> vec4f
//   fn companion(index: i32) -> vec4f    a second field, whose details are taken too
//
// A thread streams down its strip with three rows in registers. Its quad depends on the details one
// pixel beyond it, so it works those out too; `own` is false for them. No detail straddles the grid's edge.

const FILTERS = array(vec3f(1, 2, 1) / 4, vec3f(1, 0, -1) * sqrt(2.0) / 4, vec3f(-1, 2, -1) / 4);
// Bands that are each other's transposes share an activation, and so do the three finest.
const GROUP_OF = array(array(0, 0, 1), array(0, 2, 3), array(1, 3, 3));

// From two columns before a quad to two after it.
alias Line = mat2x4f;

struct Lines {
  field: Line,
  companion: Line,
}

fn load_lines(top: Site, row: i32) -> Lines {
  let first = index_of(Site(top.frame, clamp(row, 0, grid.rows - 1), 0));
  let at = first + clamp(top.quad + vec3i(-1, 0, 1), vec3i(), vec3i(grid.quads - 1));
  return Lines(
    Line(vec4f(field[at.x].zw, field[at.y].xy), vec4f(field[at.y].zw, field[at.z].xy)),
    Line(vec4f(companion(at.x).zw, companion(at.y).xy), vec4f(companion(at.y).zw, companion(at.z).xy)),
  );
}

fn within_quad(f: vec3f, line: Line) -> vec4f {
  return f.x * vec4f(line[0].yzw, line[1].x) + f.y * vec4f(line[0].zw, line[1].xy) + f.z * vec4f(line[0].w, line[1].xyz);
}

// At the columns before and after the quad. The other two lanes are never read, and compile to nothing.
fn beside_quad(f: vec3f, line: Line) -> vec4f {
  return vec4f(dot(f, line[0].xyz), dot(f, line[1].yzw), 0.0, 0.0);
}

fn inside(columns: vec4i, row: i32) -> vec4f {
  let wide = vec4u(columns - 1) < vec4u(u32(max(grid.width + 2 * grid.margin - 2, 0)));
  return select(vec4f(), vec4f(1.0), wide & vec4<bool>(row > 0 && row < grid.rows - 1));
}

@compute @workgroup_size(64)
fn main(thread: Thread) {
  let strip = thread_index(thread, 64);
  let top = strip_site(strip);
  if (top.frame >= grid.frames) { return; }
  let end = min(top.row + ROWS, grid.rows);

  var above = Lines();
  var middle = Lines();
  // What has reached the rows above and at the current one.
  var pending = mat2x4f();
  for (var row = top.row - 3; row <= end; row++) {
    let below = load_lines(top, row + 1);
    if (row >= top.row - 1) {
      let kept = inside(columns_of(top.quad), row);
      let kept_beside = inside(4 * top.quad + vec4i(-1, 4, 0, 0), row);
      let own = row >= top.row && row < end;
      var next = vec4f();
      for (var i = 0; i < 3; i++) { // unroll
        const v = FILTERS[i];
        let a = v.x * above.field + v.y * middle.field + v.z * below.field;
        let b = v.x * above.companion + v.y * middle.companion + v.z * below.companion;
        var line = vec4f();
        for (var j = 0; j < 3; j++) { // unroll
          const h = FILTERS[j];
          if (i + j > 0) {
            const group = GROUP_OF[i][j];
            let d = correction(group, kept * within_quad(h, a), kept * within_quad(h, b), own);
            let e = correction(group, kept_beside * beside_quad(h, a), kept_beside * beside_quad(h, b), false);
            line += h.x * vec4f(d.yzw, e.y) + h.y * d + h.z * vec4f(e.x, d.xyz);
          }
        }
        pending += mat2x4f(v.x * line, v.y * line);
        next += v.z * line;
      }
      if (row > top.row) {
        let centre = vec4f(above.field[0].zw, above.field[1].xy);
        finish(index_of(Site(top.frame, row - 1, top.quad)), centre, pending[0]);
      }
      pending = mat2x4f(pending[1], next);
    }
    above = middle;
    middle = below;
  }
  finish_strip(strip);
}
