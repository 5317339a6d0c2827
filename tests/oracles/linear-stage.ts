// The any-PSF model's linear stage, from its definition: dense matrices, and no use of their structure.
import { cholesky, solveCholesky } from '../../src/core/cholesky.ts';
import { dot, times } from './algebra.ts';
import { network } from './drnn.ts';

/** The indices of the central `inner` × `inner` pixels of a square. */
export function centralPixels(side, inner) {
  const inset = (side - inner) / 2;
  return Array.from({ length: inner * inner }, (_, i) => (Math.floor(i / inner) + inset) * side + (i % inner) + inset);
}

/** P = Σ[window, :] Bᵀ (B Σ Bᵀ + (σ/2)² I)⁻¹ as a list of rows, and s = σ ‖central row of P‖ / 0.02. */
export function linearStageOf({ width, height, values }, sigma, patch, window) {
  const side = patch + 2 * (Math.max(width, height) >> 1);
  const prior = Array.from({ length: side * side }, (_, i) =>
    Float64Array.from(
      { length: side * side },
      (_, j) => 10 - 0.0034 * Math.hypot((i % side) - (j % side), Math.floor(i / side) - Math.floor(j / side)) ** 0.5,
    ),
  );
  const blur = centralPixels(side, patch).map((pixel) => {
    const row = new Float64Array(side * side);
    for (const [i, weight] of values.entries())
      row[pixel - (Math.floor(i / width) - (height >> 1)) * side - ((i % width) - (width >> 1))] = weight;
    return row;
  });
  const blurredPrior = blur.map((row) => times(prior, row));
  const covariance = blurredPrior.flatMap((row, i) =>
    blur.map((other, j) => dot(row, other) + (i === j ? (sigma / 2) ** 2 : 0)),
  );
  const lower = cholesky(Float64Array.from(covariance), patch * patch);
  const filters = centralPixels(side, window).map((pixel) =>
    solveCholesky(
      lower,
      blurredPrior.map((row) => row[pixel]),
    ),
  );
  const central = filters[(window >> 1) * (window + 1)];
  return { filters, level: (sigma * Math.sqrt(dot(central, central))) / 0.02 };
}

/** With z = P y: the central block of z, plus s · trunk(z / s). */
export function correctedRestoration({ filters, level }, trunk, blurred) {
  const z = times(filters, blurred);
  const correction = network(
    trunk,
    z.map((value) => value / level),
  );
  const block = centralPixels(Math.sqrt(z.length), Math.sqrt(correction.length));
  return correction.map((value, i) => z[block[i]] + level * value);
}
