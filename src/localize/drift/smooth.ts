// The smooth curve that an alignment supports: a slope and sines under a Gaussian prior, whose size and roughness
// are those with the greatest evidence. A sample that stands still is the same model with a size of 0.
import { cholesky, solveCholesky } from '../../core/cholesky.ts';
import { clamp, dot } from '../../core/statistics.ts';
import type { Alignment } from './alignment.ts';
import type { Curve } from './curve.ts';

export interface SmoothFit {
  curve: Curve;
  /** The logarithm of the odds for this drift against none. */
  evidence: number;
}

/** Term k's deviation is `sizeNm / k ** decay`. A decay of 1 is a random walk. */
interface Prior {
  sizeNm: number;
  decay: number;
}

const PRIORS = [1, 1.5, 2, 3].flatMap((decay) => [1, 3, 10, 30, 100, 300, 1000].map((sizeNm) => ({ sizeNm, decay })));

/** `frames` are the middles of the runs, `current` is the curve they were aligned with, and `span` is the data's. */
export function fitSmoothCurve(
  { pull, precision }: Alignment,
  frames: number[],
  current: Curve,
  span: { first: number; last: number },
): SmoothFit {
  const size = pull.length;
  const termsAt = (frame: number): Float64Array => {
    const time = clamp((frame - span.first) / (span.last - span.first), 0, 1);
    return Float64Array.from(frames, (_, k) => (k === 0 ? 2 * time : Math.sin(Math.PI * k * time)));
  };
  // What each coefficient, x then y for each term, does to each run.
  const terms = frames.map(termsAt);
  const basis = Array.from({ length: size }, (_, c) =>
    pull.map((_, i) => (i % 2 === c % 2 ? terms[i >> 1][c >> 1] : 0)),
  );
  const timesPrecision = (vector: ArrayLike<number>) =>
    pull.map((_, i) => dot(precision.subarray(i * size, (i + 1) * size), vector));

  const held = timesPrecision(frames.map(current).flatMap(({ x, y }) => [x, y]));
  const target = basis.map((column) => dot(column, pull) + dot(column, held));
  const normal = new Float64Array(size * size);
  for (const [c, column] of basis.map(timesPrecision).entries()) {
    normal.set(
      basis.map((other) => dot(other, column)),
      c * size,
    );
  }

  function posterior({ sizeNm, decay }: Prior) {
    const deviations = pull.map((_, c) => sizeNm / Math.max(1, c >> 1) ** decay);
    const matrix = normal.slice();
    for (let c = 0; c < size; c++) matrix[c * size + c] += deviations[c] ** -2;
    // The prior makes it positive definite.
    const lower = cholesky(matrix, size) as Float64Array;
    const coefficients = solveCholesky(lower, target);
    const occam = deviations.reduce((total, deviation, c) => total + Math.log(deviation * lower[c * size + c]), 0);
    return { coefficients, evidence: dot(coefficients, target) / 2 - occam };
  }
  const { coefficients, evidence } = PRIORS.map(posterior).reduce((a, b) => (b.evidence > a.evidence ? b : a));
  const [across, down] = [0, 1].map((axis) => coefficients.filter((_, c) => c % 2 === axis));
  return {
    curve: (frame) => {
      const row = termsAt(frame);
      return { x: dot(row, across), y: dot(row, down) };
    },
    evidence,
  };
}
