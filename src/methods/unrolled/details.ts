// The wavelet details Wx, to count and to plot. The solver's pass, framelets.wgsl, never lets them out of its registers.
import { type Grid, gridQuads, gridRows } from '../../operators/grid.ts';

const ROOT = Math.SQRT2 / 4;
const FILTERS = [
  [0.25, 0.5, 0.25],
  [ROOT, 0, -ROOT],
  [-0.25, 0.5, -0.25],
];
/** For each of an image's `BAND_GROUPS`, the filters down and across of its bands. */
const BANDS = [['01', '10'], ['02', '20'], ['11'], ['12', '21', '22']].map((group) =>
  group.map((band) => [...band].map((filter) => FILTERS[Number(filter)])),
);

/** One group's details of values on a grid, at every place that lies `inset` pixels or more inside its edge. */
export function detailsOf(grid: Grid, values: Float32Array, group: number, inset = 1): Float32Array {
  const [pitch, rows] = [4 * gridQuads(grid), gridRows(grid)];
  const [width, height] = [grid.width + 2 * (grid.margin - inset), rows - 2 * inset];
  const details = new Float32Array(BANDS[group].length * grid.frames * width * height);
  let next = 0;
  for (const [[above, level, below], [left, centre, right]] of BANDS[group]) {
    const column = (at: number): number => above * values[at - pitch] + level * values[at] + below * values[at + pitch];
    for (let line = 0; line < grid.frames * height; line++) {
      const start = (Math.floor(line / height) * rows + (line % height) + inset) * pitch + inset;
      let [before, here] = [column(start - 1), column(start)];
      for (let x = 1; x <= width; x++) {
        const after = column(start + x);
        details[next++] = left * before + centre * here + right * after;
        before = here;
        here = after;
      }
    }
  }
  return details;
}
