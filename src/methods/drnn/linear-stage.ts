// The best linear restoration of a patch under a stationary prior: P = Σ Bᵀ (B Σ Bᵀ + (σ/2)² I)⁻¹, in float64.
// It takes the noise to be half what it is, which leaves detail for the network that follows to clean.
import { InputError } from '../../core/errors.ts';
import { dot } from '../../core/statistics.ts';
import { bestEstimates, type Covariance } from './block-levinson.ts';
import { radiusOf, type Tap } from './kernel-reach.ts';
import type { Matrix } from './matrix.ts';

/** Pixels d apart have covariance MEAN − ROUGHNESS √d. MEAN is large, so that no brightness is preferred. */
const PRIOR = { mean: 10, roughness: 0.0034 };
/** The deviation of the noise in P y / s. */
const STAGE_NOISE = 0.02;
/** With a smaller σ, rounding would spoil the filters for a smooth PSF. */
const LEAST_SIGMA = 1e-4;

export interface LinearStage {
  /** P: a row for each pixel of the central window, a column for each of the patch. */
  filters: Matrix;
  /** s: the noise that P lets through, in units of STAGE_NOISE. */
  level: number;
}

/** A function of the offset between two pixels, as a square table with offset 0 at its centre. */
interface OffsetTable {
  side: number;
  values: Float64Array;
}

/** `sigma` is on a scale of 0 to 1. `patch` and `window` are the sides of squares with one centre. */
export function* linearStage(taps: Tap[], sigma: number, patch: number, window: number): Generator<void, LinearStage> {
  const noise = Math.max(sigma, LEAST_SIGMA);
  // Covariances depend only on offsets, so each is the last one blurred, and no large product is needed.
  const withClean = yield* blurred(prior(2 * patch - 1 + 4 * radiusOf(taps)), taps, 1);
  const withBlurred = yield* blurred(withClean, taps, -1);
  withBlurred.values[withBlurred.values.length >> 1] += (noise / 2) ** 2;

  const values = yield* bestEstimates(lookUp(withBlurred), lookUp(withClean), patch, window);
  if (!values) throw new InputError('DRNN cannot invert this PSF with so little noise.');
  const [rows, n] = [window * window, patch * patch];
  const middle = (window >> 1) * (window + 1);
  const central = values.subarray(middle * n, (middle + 1) * n);
  return { filters: { rows, columns: n, values }, level: (noise * Math.sqrt(dot(central, central))) / STAGE_NOISE };
}

function prior(side: number): OffsetTable {
  const values = new Float64Array(side * side).map(
    (_, i) =>
      PRIOR.mean - PRIOR.roughness * Math.hypot((i % side) - (side >> 1), Math.floor(i / side) - (side >> 1)) ** 0.5,
  );
  return { side, values };
}

/** Convolves (`direction` 1) or correlates (−1), and keeps the part that is whole. */
function* blurred(table: OffsetTable, taps: Tap[], direction: number): Generator<void, OffsetTable> {
  const radius = radiusOf(taps);
  const side = table.side - 2 * radius;
  const values = new Float64Array(side * side);
  for (const { x, y, weight } of taps) {
    for (let row = 0; row < side; row++) {
      const from = (row + radius - direction * y) * table.side + radius - direction * x;
      for (let i = 0; i < side; i++) values[row * side + i] += weight * table.values[from + i];
    }
    yield;
  }
  return { side, values };
}

function lookUp({ side, values }: OffsetTable): Covariance {
  return (x, y) => values[(values.length >> 1) + y * side + x];
}
