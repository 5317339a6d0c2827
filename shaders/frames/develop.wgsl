// Turns restored light back into the image's own values, and puts its padding back.

@group(0) @binding(3) var<storage> light: array<f32>;
@group(0) @binding(4) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(128)
fn main(thread: Thread) {
  let index = thread_index(thread, 128);
  let site = site_of(index / 4);
  if (site.frame >= grid.frames) { return; }
  let pixel = vec2i(4 * site.quad + index % 4, site.row) - grid.margin;
  output[index] = select(encoded(light[index]), tone.padding, is_padding(site.frame, pixel));
}
