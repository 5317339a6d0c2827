// The best linear estimates of many pixels from one square patch of a stationary field, in float64.
// The patch's covariance is block Toeplitz, so the estimates can take in one line of it at a time (Levinson's
// recursion, in Whittle's block form). For a patch of 41 that is a tenth of the work of factoring and solving.
import { cholesky, solveCholesky } from '../../core/cholesky.ts';

/** The covariance with the patch's pixel that is (x, y) away. */
export type Covariance = (x: number, y: number) => number;

/** Entry (i, j) is at start + i · down + j · across. */
interface View {
  values: Float64Array;
  start: number;
  down: number;
  across: number;
}

/**
 * A row of weights for each pixel of the patch's central window. `own` is the covariance of the patch's own pixels,
 * and `wanted` that of the window's. Null if rounding leaves `own` short of positive definite.
 */
export function* bestEstimates(
  own: Covariance,
  wanted: Covariance,
  patch: number,
  window: number,
): Generator<void, Float32Array | null> {
  const n = patch * patch;
  const inset = (patch - window) / 2;
  const view = (values: Float64Array, start: number, down = n): View => ({ values, start, down, across: 1 });
  const transposed = (values: Float64Array, start: number): View => ({ values, start, down: 1, across: n });
  /** For `count` pixels along a line from `left`: their covariances with `lines` lines of the patch from `top` on. */
  const table = (covariance: Covariance, count: number, left: number, top: number, lines = 1): Float64Array => {
    const values = new Float64Array(count * lines * patch);
    for (let i = 0, at = 0; i < count; i++)
      for (let y = top; y < top + lines; y++)
        for (let x = 0; x < patch; x++) values[at++] = covariance(x - left - i, y);
    return values;
  };
  const withLinesUnder = view(table(own, patch, 0, 0, patch), patch);

  // Estimates of the line just below the patch and of the window's first line, from the lowest `lines` lines.
  const below = new Float64Array(patch * n);
  const estimates = new Float64Array(window * n);
  const all = new Float32Array(window * window * n);
  for (let lines = 0; lines < patch; lines++) {
    const held = lines * patch;
    // Half a turn makes them estimates of the line just above. What those miss is all that this line can add.
    const above = below.toReversed();
    const missed = table(own, patch, 0, 0);
    subtractProduct(view(missed, 0, patch), view(above, 0), withLinesUnder, patch, patch, held);
    const lower = cholesky(missed, patch);
    if (!lower) return null;

    /** `news` holds the covariances with the line above, and is used up. */
    const takeInLine = (rows: Float64Array, news: Float64Array): void => {
      const count = rows.length / n;
      subtractProduct(view(news, 0, patch), view(rows, n - held), withLinesUnder, count, patch, held);
      for (let i = 0; i < count; i++)
        rows.set(solveCholesky(lower, news.subarray(i * patch, (i + 1) * patch)), (i + 1) * n - held - patch);
      subtractProduct(view(rows, n - held), view(rows, n - held - patch), transposed(above, 0), count, held, patch);
    };
    takeInLine(estimates, table(wanted, window, inset, patch - 1 - lines - inset));
    if (lines < patch - 1) {
      takeInLine(below, table(own, patch, 0, -1 - lines));
      yield;
      continue;
    }

    // The window's next line sees the same field one line higher: the lowest line is let go, and one more taken in.
    all.set(estimates);
    for (let y = 1; y < window; y++) {
      for (let end = n; end <= estimates.length; end += n) for (let i = end - patch; i < end; i++) estimates[i] *= -1;
      subtractProduct(view(estimates, 0), view(estimates, held), transposed(below, patch), window, held, patch);
      estimates.copyWithin(patch, 0);
      takeInLine(estimates, table(wanted, window, inset, -inset - y));
      all.set(estimates, y * window * n);
      yield;
    }
  }
  return all;
}

/** C −= A Bᵀ, where A's rows are unbroken, in tiles of 4 × 2 that stay in registers. */
function subtractProduct(c: View, a: View, b: View, rows: number, columns: number, inner: number): void {
  const left = a.values;
  const { values: right, across: rightStep } = b;
  const tile = new Float64Array(8);
  for (let j = 0; j < columns; j += 2) {
    // A tile that overhangs an edge reads its first row or column again.
    const b1 = j + 1 < columns ? b.down : 0;
    for (let i = 0; i < rows; i += 4) {
      const a1 = i + 1 < rows ? a.down : 0;
      const a2 = i + 2 < rows ? 2 * a.down : 0;
      const a3 = i + 3 < rows ? 3 * a.down : 0;
      let s0 = 0;
      let s1 = 0;
      let s2 = 0;
      let s3 = 0;
      let s4 = 0;
      let s5 = 0;
      let s6 = 0;
      let s7 = 0;
      for (let k = 0, p = a.start + i * a.down, q = b.start + j * b.down; k < inner; k++) {
        // `| 0` spares the checks for overflow, which took as long as the arithmetic.
        const first = right[q];
        const second = right[(q + b1) | 0];
        const x0 = left[p];
        const x1 = left[(p + a1) | 0];
        const x2 = left[(p + a2) | 0];
        const x3 = left[(p + a3) | 0];
        s0 += x0 * first;
        s1 += x0 * second;
        s2 += x1 * first;
        s3 += x1 * second;
        s4 += x2 * first;
        s5 += x2 * second;
        s6 += x3 * first;
        s7 += x3 * second;
        p = (p + 1) | 0;
        q = (q + rightStep) | 0;
      }
      tile[0] = s0;
      tile[1] = s1;
      tile[2] = s2;
      tile[3] = s3;
      tile[4] = s4;
      tile[5] = s5;
      tile[6] = s6;
      tile[7] = s7;
      for (let y = 0; y < 4 && i + y < rows; y++)
        for (let x = 0; x < 2 && j + x < columns; x++)
          c.values[c.start + (i + y) * c.down + (j + x) * c.across] -= tile[2 * y + x];
    }
  }
}
