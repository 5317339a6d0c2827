import { InputError } from './errors.ts';
import type { Plane } from './stack.ts';
import { sum } from './statistics.ts';

export const MAX_PSF_SIZE = 255;
export const MIN_PSF_SIGMA = 0.3;
export const MAX_PSF_SIGMA = 30;

/** A PSF as plain data. A Gaussian is sampled at pixel centres, out to `size` pixels across or to 3.3 σ. */
export type Psf =
  | { kind: 'gaussian'; sigma: number; size?: number }
  | { kind: 'measured'; width: number; height: number; values: number[] };

/** Weights that sum to 1, applied by true convolution with the origin at floor(size / 2). */
export interface Kernel {
  width: number;
  height: number;
  values: Float64Array;
  /** The paper's h_c and h_r, where the kernel is their outer product. */
  factors: { column: Float64Array; row: Float64Array } | null;
}

export function measuredPsf({ width, height, values }: Plane, name: string): Psf {
  if (!values.every(Number.isFinite)) throw new InputError(`${name}: the PSF holds a value that is not finite.`);
  const total = sum(values);
  if (!(total > 0)) throw new InputError(`${name}: the PSF sums to ${total}, so it cannot be normalised.`);
  return { kind: 'measured', width, height, values: Array.from(values) };
}

export function kernelOf(psf: Psf): Kernel {
  if (psf.kind === 'measured') {
    const values = normalised(Float64Array.from(psf.values));
    return { width: psf.width, height: psf.height, values, factors: factorise(values, psf.width, psf.height) };
  }
  const size = psf.size ?? 2 * Math.max(1, Math.round(3.3 * psf.sigma)) + 1;
  const line = normalised(Float64Array.from({ length: size }, (_, i) => gaussian(i - (size >> 1), psf.sigma)));
  const values = Float64Array.from({ length: size * size }, (_, i) => line[Math.floor(i / size)] * line[i % size]);
  return { width: size, height: size, values, factors: { column: line, row: line } };
}

export function gaussian(distance: number, sigma: number): number {
  return Math.exp(-(distance * distance) / (2 * sigma * sigma));
}

export function kernelRadius({ width, height }: Kernel): number {
  return Math.max(width, height) >> 1;
}

/** ‖h‖₂: white noise of deviation σ has deviation σ‖h‖₂ after Hᵀ. */
export function kernelNorm({ values }: Kernel): number {
  return Math.sqrt(sum(values.map((value) => value * value)));
}

/** An upper bound on ‖H‖², the Lipschitz constant of the gradient. */
export function lipschitzBound({ values }: Kernel): number {
  return sum(values.map(Math.abs)) ** 2;
}

/** σ of the Gaussian that concentrates light as much as this PSF does. */
export function psfWidth(psf: Psf): number {
  return psf.kind === 'gaussian' && !psf.size ? psf.sigma : 1 / (2 * Math.sqrt(Math.PI) * kernelNorm(kernelOf(psf)));
}

export function describePsf(psf: Psf): string {
  if (psf.kind === 'measured') return `${psf.width} × ${psf.height} kernel`;
  return `Gaussian, σ ${psf.sigma} px${psf.size ? `, ${psf.size} × ${psf.size}` : ''}`;
}

function normalised(values: Float64Array): Float64Array {
  const total = sum(values);
  return values.map((value) => value / total);
}

/** A separable kernel that sums to 1 is the product of its margins, to within the rounding of a saved file. */
function factorise(values: Float64Array, width: number, height: number): Kernel['factors'] {
  const column = new Float64Array(height);
  const row = new Float64Array(width);
  for (const [i, value] of values.entries()) {
    column[Math.floor(i / width)] += value;
    row[i % width] += value;
  }
  const misfit = sum(values.map((value, i) => Math.abs(value - column[Math.floor(i / width)] * row[i % width])));
  return misfit < 1e-4 ? { column, row } : null;
}
