import { cholesky, solveCholesky } from '../core/cholesky.ts';
import { gaussian } from '../core/psf.ts';
import type { Plane } from '../core/stack.ts';
import { dot, sum } from '../core/statistics.ts';
import { filterInside } from './filter.ts';

export interface Peak {
  frame: Plane;
  x: number;
  y: number;
  /** The value after smoothing by `smoothingTaps`. */
  height: number;
}

export interface Spot {
  x: number;
  y: number;
  sigma: number;
}

/** How many deviations of the smoothed noise a peak has to rise. */
const THRESHOLD = 5;
const MOST_PEAKS = 4000;

export function smoothingTaps(psfWidth: number): number[] {
  const sigma = 0.7 * psfWidth;
  const reach = Math.ceil(2 * sigma);
  const taps = Array.from({ length: 2 * reach + 1 }, (_, i) => gaussian(i - reach, sigma));
  return taps.map((tap) => tap / sum(taps));
}

/** Local maxima of frames that have no background. */
export function findPeaks(frames: Plane[], noise: number, psfWidth: number): Peak[] {
  const taps = smoothingTaps(psfWidth);
  const reach = taps.length >> 1;
  const threshold = THRESHOLD * noise * dot(taps, taps);
  const peaks: Peak[] = [];
  // A prime stride takes frames from all through the stack before there are enough peaks.
  for (let n = 0; n < frames.length && peaks.length < MOST_PEAKS; n++) {
    const frame = frames[(n * 131) % frames.length];
    const { width, height: rows, values } = filterInside(frame, taps);
    const neighbours = [1, width - 1, width, width + 1];
    for (let y = 1; y < rows - 1; y++) {
      for (let x = 1, i = y * width + 1; x < width - 1; x++, i++) {
        const height = values[i];
        if (height > threshold && neighbours.every((step) => height > values[i - step] && height >= values[i + step])) {
          peaks.push({ frame, x: x + reach, y: y + reach, height });
        }
      }
    }
  }
  return peaks;
}

/** A round Gaussian on a flat base, by damped Gauss-Newton. Null if the peak is no such thing. */
function fitSpot({ frame, x, y, height }: Peak, psfWidth: number): Spot | null {
  const reach = Math.max(2, Math.round(2.2 * psfWidth));
  if (Math.min(x, y, frame.width - 1 - x, frame.height - 1 - y) < reach) return null;
  const fit = Float64Array.of(1.5, 0, 0, psfWidth, 0);
  const slopes = new Float64Array(5);
  for (let iteration = 0; iteration < 10; iteration++) {
    const [amplitude, cx, cy, sigma, base] = fit;
    const normal = new Float64Array(25);
    const rightSide = new Float64Array(5);
    for (let j = -reach; j <= reach; j++) {
      for (let i = -reach; i <= reach; i++) {
        const [u, v] = [(i - cx) / sigma, (j - cy) / sigma];
        const shape = Math.exp(-0.5 * (u * u + v * v));
        const error = frame.values[(y + j) * frame.width + x + i] / height - amplitude * shape - base;
        const edge = (amplitude * shape) / sigma;
        slopes[0] = shape;
        slopes[1] = edge * u;
        slopes[2] = edge * v;
        slopes[3] = edge * (u * u + v * v);
        slopes[4] = 1;
        for (let a = 0; a < 5; a++) {
          rightSide[a] += slopes[a] * error;
          for (let b = 0; b <= a; b++) normal[a * 5 + b] += slopes[a] * slopes[b] * (a === b ? 1.01 : 1);
        }
      }
    }
    const factor = cholesky(normal, 5);
    if (!factor) return null;
    const step = solveCholesky(factor, rightSide);
    for (let a = 0; a < 5; a++) fit[a] += step[a];
    // A hot pixel fits narrower than any optics could make it.
    if (!(fit[0] > 0 && fit[3] > 0.4 && fit[3] < 3 * psfWidth && Math.hypot(fit[1], fit[2]) < 1 + psfWidth / 2))
      return null;
    if (dot(step, step) < 1e-6) break;
  }
  return { x: x + fit[1], y: y + fit[2], sigma: fit[3] };
}

const MOST_SPOTS = 400;

export function fitSpots(peaks: Peak[], psfWidth: number): Spot[] {
  const every = Math.ceil(peaks.length / MOST_SPOTS);
  return peaks.filter((_, i) => i % every === 0).flatMap((peak) => fitSpot(peak, psfWidth) ?? []);
}
