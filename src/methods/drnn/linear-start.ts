// A DRNN that computes the best linear restoration exactly, with spare units ready to improve on it.
import { cholesky, solveCholesky } from '../../core/cholesky.ts';
import type { DenseLayer } from '../../core/model.ts';
import type { Kernel } from '../../core/psf.ts';
import { seededRandom } from '../../core/random.ts';

export interface DrnnShape {
  patch: number;
  block: number;
  hidden: number[];
}

/** Spare units start as soft thresholds. g is odd, so without biases they could learn only odd functions. */
const SPARE = { t: -0.5, biasDeviation: 1 };

/**
 * The first layer restores the pixels nearest the centre, one to a unit. Those of the block pass through the other
 * layers untouched, in units with t = 0; the spare units reach the output only once they are trained.
 */
export function linearStart(
  kernel: Kernel,
  noiseToSignal: number,
  { patch, block, hidden }: DrnnShape,
  seed: number,
): DenseLayer[] {
  const random = seededRandom(seed, 4);
  const sizes = [patch * patch, ...hidden, block * block];
  const filters = restorationFilters(kernel, noiseToSignal, patch, nearestCentre(patch, block).slice(0, hidden[0]));
  return sizes.slice(1).map((outputs, l) => {
    const inputs = sizes[l];
    const [weight, bias, t] = [inputs * outputs, outputs, outputs].map((length) => new Float32Array(length));
    for (let unit = 0; unit < outputs; unit++) {
      const carries = unit < block * block;
      if (l === 0 && unit < filters.length) weight.set(filters[unit], unit * inputs);
      else if (carries) weight[unit * inputs + unit] = 1;
      else for (let i = 0; i < inputs; i++) weight[unit * inputs + i] = random.normal() / Math.sqrt(inputs);
      if (!carries) [bias[unit], t[unit]] = [SPARE.biasDeviation * random.normal(), SPARE.t];
    }
    return { inputs, outputs, weight, bias, t };
  });
}

/** The pixels of a patch: the block's in reading order, then the rest from the centre outwards. */
function nearestCentre(patch: number, block: number): number[] {
  const rank = (pixel: number): number => {
    const [x, y] = [pixel % patch, Math.floor(pixel / patch)].map((place) => Math.abs(place - (patch - 1) / 2));
    return Math.max(x, y) < block / 2 ? 0 : x * x + y * y;
  };
  return Array.from({ length: patch * patch }, (_, pixel) => pixel).sort((a, b) => rank(a) - rank(b));
}

/** Rows of Bᵀ(BBᵀ + ρI)⁻¹: the Wiener filters of a patch, for sources that are independent from pixel to pixel. */
function restorationFilters(kernel: Kernel, noiseToSignal: number, patch: number, pixels: number[]): Float64Array[] {
  const { width, height, values } = kernel;
  const n = patch * patch;
  const tap = (x: number, y: number): number =>
    x >= 0 && x < width && y >= 0 && y < height ? values[y * width + x] : 0;
  // BBᵀ depends only on the offset between two pixels.
  const span = 2 * patch - 1;
  const overlap = Float64Array.from({ length: span * span }, (_, offset) => {
    const [dx, dy] = [(offset % span) - patch + 1, Math.floor(offset / span) - patch + 1];
    let total = 0;
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) total += values[y * width + x] * tap(x + dx, y + dy);
    return total;
  });
  const place = Int32Array.from({ length: n }, (_, pixel) => Math.floor(pixel / patch) * span + (pixel % patch));
  const centre = (overlap.length - 1) / 2;
  const covariance = new Float64Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) covariance[i * n + j] = overlap[centre + place[i] - place[j]];
    // The floor keeps the filters tame in float32 when the data has next to no noise.
    covariance[i * n + i] += Math.max(noiseToSignal, 1e-5 * overlap[centre]);
  }
  const factor = cholesky(covariance, n) as Float64Array;
  return pixels.map((source) => {
    const [left, top] = [(source % patch) - (width >> 1), Math.floor(source / patch) - (height >> 1)];
    return solveCholesky(
      factor,
      Float64Array.from(place, (_, pixel) => tap((pixel % patch) - left, Math.floor(pixel / patch) - top)),
    );
  });
}
