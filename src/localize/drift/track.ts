// A first, coarse curve: each run of frames is cross-correlated with all those before it, already aligned.
import type { Field, Localizations } from '../../core/localizations.ts';
import { gaussian } from '../../core/psf.ts';
import { clamp, robustDeviation } from '../../core/statistics.ts';
import type { Point } from '../../core/view.ts';
import { segmentsOf } from '../segments.ts';
import { cellAt, type FoldedGrid, foldedGrid, signedIndex, transform } from '../spectrum.ts';
import { type Curve, curveThrough, middleFrame } from './curve.ts';

const CELL_NM = 40;
const MAX_SIDE = 512;
const RUNS = { least: 6, most: 32, rowsEach: 100 };
/** The correlation keeps detail between these scales: finer is noise, and coarser is the outline of the field. */
const DETAIL_NM = { finest: 30, coarsest: 200 };
/** Peaks are weighed by a Gaussian of this width around the last position, so a ridge is not followed far. */
const JUMP_NM = 500;
/** In deviations of the correlation. Chance reaches about 4 in a search of this size. */
const MIN_PEAK = 5;

export function trackDrift(points: Localizations, field: Field): Curve {
  const runs = segmentsOf(points, clamp(Math.floor(points.count / RUNS.rowsEach), RUNS.least, RUNS.most));
  const grid = foldedGrid(field, CELL_NM, MAX_SIDE);
  const [earlier, spectrum] = [grid.values.slice(), grid.values.slice()];
  const filter = bandPass(grid);
  let shift = { x: 0, y: 0 };
  const knots = runs.map((run) => {
    grid.values.fill(0);
    for (let row = run.start; row < run.end; row++) grid.values[cellAt(grid, points.x[row], points.y[row])]++;
    transform(grid, 'transform');
    spectrum.set(grid.values);
    if (run.start > 0) {
      correlate(grid, earlier, filter);
      shift = peakNear(grid, shift) ?? shift;
    }
    addMovedBack(earlier, { ...grid, values: spectrum }, shift);
    return { frame: middleFrame(points, run), ...shift };
  });
  return curveThrough(knots);
}

function bandPass({ side, cellNm }: FoldedGrid): Float32Array {
  const [fine, coarse] = [DETAIL_NM.finest, DETAIL_NM.coarsest].map((sigma) =>
    Float64Array.from({ length: side }, (_, i) =>
      gaussian(signedIndex(i, side), (side * cellNm) / (2 * Math.PI * sigma)),
    ),
  );
  const filter = new Float32Array(side * side);
  for (let j = 0; j < side; j++)
    for (let i = 0; i < side; i++) filter[j * side + i] = fine[j] * fine[i] - coarse[j] * coarse[i];
  return filter;
}

/** Turns the grid's spectrum into its correlation with `other`. */
function correlate(grid: FoldedGrid, other: Float64Array, filter: Float32Array): void {
  const { values } = grid;
  for (let at = 0; at < values.length; at += 2) {
    const real = values[at] * other[at] + values[at + 1] * other[at + 1];
    values[at + 1] = filter[at / 2] * (values[at + 1] * other[at] - values[at] * other[at + 1]);
    values[at] = filter[at / 2] * real;
  }
  transform(grid, 'inverseTransform');
}

function peakNear(grid: FoldedGrid, last: Point): Point | undefined {
  const valueAt = (i: number, j: number) => grid.values[cellAt(grid, (i + 0.5) * CELL_NM, (j + 0.5) * CELL_NM)];
  const reach = Math.min(grid.side / 2 - 1, Math.round((2 * JUMP_NM) / CELL_NM));
  const [column, row] = [Math.round(last.x / CELL_NM), Math.round(last.y / CELL_NM)];
  const searched: number[] = [];
  let best = { i: column, j: row, weighed: 0 };
  for (let j = row - reach; j <= row + reach; j++) {
    for (let i = column - reach; i <= column + reach; i++) {
      searched.push(valueAt(i, j));
      const weighed = valueAt(i, j) * gaussian(Math.hypot(i - column, j - row) * CELL_NM, JUMP_NM);
      if (weighed > best.weighed) best = { i, j, weighed };
    }
  }
  const { i, j } = best;
  const peak = valueAt(i, j);
  if (!(peak > MIN_PEAK * robustDeviation(searched))) return undefined;
  const vertex = (before: number, after: number) =>
    clamp((after - before) / (2 * (2 * peak - before - after)) || 0, -1, 1);
  return {
    x: (i + vertex(valueAt(i - 1, j), valueAt(i + 1, j))) * CELL_NM,
    y: (j + vertex(valueAt(i, j - 1), valueAt(i, j + 1))) * CELL_NM,
  };
}

/** A shift is a ramp of phase in the spectrum. */
function addMovedBack(total: Float64Array, { side, cellNm, values }: FoldedGrid, shift: Point): void {
  const [across, down] = [shift.x, shift.y].map((nm) => {
    const phases = Float64Array.from(
      { length: side },
      (_, i) => (2 * Math.PI * signedIndex(i, side) * nm) / (side * cellNm),
    );
    return { cos: phases.map(Math.cos), sin: phases.map(Math.sin) };
  });
  for (let j = 0, at = 0; j < side; j++) {
    for (let i = 0; i < side; i++, at += 2) {
      const cos = across.cos[i] * down.cos[j] - across.sin[i] * down.sin[j];
      const sin = across.sin[i] * down.cos[j] + across.cos[i] * down.sin[j];
      total[at] += values[at] * cos - values[at + 1] * sin;
      total[at + 1] += values[at] * sin + values[at + 1] * cos;
    }
  }
}
