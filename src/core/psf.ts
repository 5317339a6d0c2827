import { InputError } from './errors.ts';
import { airyWeights, discWeights, motionWeights, type Optics, shakeWeights } from './psf-shapes.ts';
import { MAX_PSF_SIZE, type Weights } from './psf-weights.ts';
import { dot, sum } from './statistics.ts';

export { MAX_PSF_SIZE };
export const MIN_PSF_SIGMA = 0.3;
export const MAX_PSF_SIGMA = 30;

/** A PSF as plain data, never changed once made. Lengths are in pixels: see docs/psf.md. */
export type Psf =
  /** Sampled at pixel centres, out to `size` pixels across or to 3.3 σ. */
  | { kind: 'gaussian'; sigma: number; size?: number }
  | ({ kind: 'airy' } & Optics)
  | { kind: 'defocus'; diameter: number }
  /** The angle is in degrees, anticlockwise as seen on screen. */
  | { kind: 'motion'; length: number; angle: number }
  | { kind: 'shake'; size: number; seed: number }
  /** From a file, or drawn. */
  | { kind: 'measured'; width: number; height: number; values: number[] };

/** Weights that sum to 1, applied by true convolution with the origin at floor(size / 2). Shared, so read only. */
export interface Kernel extends Weights {
  /** The paper's h_c and h_r, where the kernel is their outer product. */
  factors: { column: Float64Array; row: Float64Array } | null;
}

export function measuredPsf(
  { width, height, values }: { width: number; height: number; values: Float32Array | Float64Array },
  name: string,
): Psf {
  if (!values.every(Number.isFinite)) throw new InputError(`${name}: the PSF holds a value that is not finite.`);
  const total = sum(values);
  if (!(total > 0)) throw new InputError(`${name}: the PSF sums to ${total}, so it cannot be normalised.`);
  if (Math.max(width, height) > MAX_PSF_SIZE) {
    throw new InputError(`${name}: the PSF is ${width} × ${height} pixels, and the limit is ${MAX_PSF_SIZE} a side.`);
  }
  return { kind: 'measured', width, height, values: Array.from(values) };
}

const kernels = new WeakMap<Psf, Kernel>();

export function kernelOf(psf: Psf): Kernel {
  const kernel = kernels.get(psf) ?? createKernel(psf);
  kernels.set(psf, kernel);
  return kernel;
}

function createKernel(psf: Psf): Kernel {
  switch (psf.kind) {
    case 'gaussian':
      return gaussianKernel(psf.sigma, psf.size);
    case 'airy':
      return kernelFrom(airyWeights(psf));
    case 'defocus':
      return kernelFrom(discWeights(withinLimit(psf, psf.diameter)));
    case 'motion':
      return kernelFrom(motionWeights(withinLimit(psf, psf.length), psf.angle));
    case 'shake':
      return kernelFrom(shakeWeights(withinLimit(psf, psf.size), psf.seed));
    case 'measured':
      return kernelFrom({ ...psf, values: Float64Array.from(psf.values) });
  }
}

function withinLimit(psf: Psf, extent: number): number {
  if (extent <= MAX_PSF_SIZE) return extent;
  throw new InputError(`The PSF (${describePsf(psf)}) is beyond the limit of ${MAX_PSF_SIZE} pixels.`);
}

function kernelFrom({ width, height, values: weights }: Weights): Kernel {
  const values = normalised(weights);
  return { width, height, values, factors: factorise(values, width, height) };
}

function gaussianKernel(sigma: number, size = 2 * Math.max(1, Math.round(3.3 * sigma)) + 1): Kernel {
  const line = normalised(Float64Array.from({ length: size }, (_, i) => gaussian(i - (size >> 1), sigma)));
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
  return Math.sqrt(dot(values, values));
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
  switch (psf.kind) {
    case 'gaussian':
      return `Gaussian, σ ${psf.sigma} px${psf.size ? `, ${psf.size} × ${psf.size}` : ''}`;
    case 'airy':
      return `Airy, NA ${psf.numericalAperture}, ${psf.wavelengthNm} nm, ${psf.pixelSizeNm} nm pixels`;
    case 'defocus':
      return `defocus, ${psf.diameter} px across`;
    case 'motion':
      return `motion, ${psf.length} px at ${psf.angle}°`;
    case 'shake':
      return `shake, ${psf.size} px, seed ${psf.seed}`;
    case 'measured':
      return `${psf.width} × ${psf.height} kernel`;
  }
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
