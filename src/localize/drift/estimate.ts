import { type Field, filterRows, type Localizations } from '../../core/localizations.ts';
import { clamp } from '../../core/statistics.ts';
import { neighbourFinder } from '../neighbours.ts';
import { segmentsOf } from '../segments.ts';
import { typicalUncertainty } from '../summary.ts';
import { KERNEL_REACH, measureAlignment } from './alignment.ts';
import { type Curve, middleFrame, STILL, withoutDrift } from './curve.ts';
import { fitSmoothCurve, type SmoothFit } from './smooth.ts';
import { trackDrift } from './track.ts';

const RUNS = { least: 6, most: 64, blinksEach: 50 };
/** Kernel widths in turn, over the last. Wide ones reach what the tracking missed. */
const KERNEL_STEPS = [2.5, 1.6, 1, 1, 1];
/** Denser tables are thinned, so that the time to align them does not grow with the square of their rows. */
const MAX_NEIGHBOURS = 60;
/** In one alignment. More add time, and no accuracy that matters. */
const MAX_PAIRS = 2e6;

/** The blinks must lie in several frames. */
export function estimateDrift(blinks: Localizations, field: Field): SmoothFit {
  const kernelNm = clamp(2 * (typicalUncertainty(blinks) ?? 10), 15, 50);
  const tracked = trackDrift(blinks, field);
  const neighbours = meanNeighbours(withoutDrift(blinks, tracked), KERNEL_REACH * kernelNm);
  const thinning = Math.max(1, Math.min(neighbours / MAX_NEIGHBOURS, blinks.count / (RUNS.most * RUNS.blinksEach)));
  const points = filterRows(blinks, (row) => row % thinning < 1);
  const runs = segmentsOf(points, clamp(Math.floor(points.count / RUNS.blinksEach), RUNS.least, RUNS.most));
  const frames = runs.map((run) => middleFrame(points, run));
  const span = { first: points.frame[0], last: points.frame[points.count - 1] };
  const align = (curve: Curve, step: number) => {
    const stride = Math.ceil((points.count * (neighbours / thinning) * step * step) / MAX_PAIRS);
    return measureAlignment(withoutDrift(points, curve), runs, step * kernelNm, stride);
  };

  const start = align(tracked, 1).sharpness > align(STILL, 1).sharpness ? tracked : STILL;
  let fit: SmoothFit = { curve: start, evidence: 0 };
  for (const step of KERNEL_STEPS) fit = fitSmoothCurve(align(fit.curve, step), frames, fit.curve, span);
  return fit;
}

/** Each point counts itself. */
function meanNeighbours(points: Localizations, radius: number): number {
  const near = neighbourFinder(points, { start: 0, end: points.count }, radius);
  const probes = 200;
  let neighbours = 0;
  for (let i = 0; i < probes; i++) {
    const row = Math.floor((i * points.count) / probes);
    near(points.x[row], points.y[row], () => neighbours++);
  }
  return Math.max(1, neighbours / probes);
}
