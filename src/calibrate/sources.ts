import { kernelOf, type Psf, psfWidth } from '../core/psf.ts';
import type { Sources } from '../core/scene.ts';
import type { Plane } from '../core/stack.ts';
import { clamp, dot, mean, median, robustDeviation, significant, sum } from '../core/statistics.ts';
import { covariance, fluctuations } from './fluctuations.ts';
import { findPeaks, fitSpots, type Peak, smoothingTaps } from './spots.ts';

const FEWEST_FOR_GRID = 8;
const FEWEST_FRAMES_FOR_BLINKING = 4;
const NEIGHBOURHOOD_IN_PSF_WIDTHS = 5;

/** How bright and how crowded the sources are, from frames that have no background. Null if there are none. */
export function estimateSources(frames: Plane[], noise: number, psf: Psf): Sources | null {
  const width = psfWidth(psf);
  const peaks = findPeaks(frames, noise, width);
  if (peaks.length === 0) return null;
  const unitHeight = smoothedHeight(psf, smoothingTaps(width));
  const brightnesses = peaks.map(({ height }) => height / unitHeight);
  const reach = Math.ceil(NEIGHBOURHOOD_IN_PSF_WIDTHS * width);
  const lightAround = mean(peaks.map((peak, i) => lightNear(peak, reach, brightnesses[i])));
  const spread = clamp(robustDeviation(brightnesses.map(Math.log)), 0.1, 1.2);
  // In a crowd each peak is several sources, and the blinking tells better.
  const brightness = Math.min(median(brightnesses), blinkBrightness(frames, noise, psf) / Math.exp(1.5 * spread ** 2));
  return {
    density: significant(clamp(lightAround / (brightness * Math.exp(spread ** 2 / 2)), 1e-4, 0.3), 2),
    brightness: significant(brightness, 2),
    spread: significant(spread, 2),
    onGrid: sitOnGrid(peaks, psf),
  };
}

/** E[a²] / E[a] of the sources' brightness a, by Campbell's theorem. Infinite where that cannot be told. */
function blinkBrightness(frames: Plane[], noise: number, psf: Psf): number {
  const changes = frames.length >= FEWEST_FRAMES_FOR_BLINKING ? fluctuations(frames, noise) : null;
  const light = mean(frames.map(({ values }) => mean(values)));
  if (!changes || light < noise) return Number.POSITIVE_INFINITY;
  const { width, values } = kernelOf(psf);
  const overlap = (dot(values.subarray(1), values) + dot(values.subarray(width), values)) / 2;
  return ((covariance(changes, 1) / (light * Math.max(overlap, 0))) * frames.length) / (frames.length - 1);
}

/** The peak that a source of brightness 1 has after smoothing. */
function smoothedHeight(psf: Psf, taps: number[]): number {
  const { width, values } = kernelOf(psf);
  const top = values.indexOf(values.reduce((a, b) => Math.max(a, b)));
  const tap = (offset: number): number => taps[offset + (taps.length >> 1)] ?? 0;
  return sum(
    values.map(
      (value, i) => value * tap((i % width) - (top % width)) * tap(Math.floor(i / width) - Math.floor(top / width)),
    ),
  );
}

/** The mean signal around a peak, without its own. */
function lightNear({ frame, x, y }: Peak, reach: number, own: number): number {
  const [left, right] = [Math.max(0, x - reach), Math.min(frame.width, x + reach + 1)];
  const [top, bottom] = [Math.max(0, y - reach), Math.min(frame.height, y + reach + 1)];
  let total = -own;
  for (let row = top; row < bottom; row++)
    for (let i = left; i < right; i++) total += frame.values[row * frame.width + i];
  return total / ((right - left) * (bottom - top));
}

/** Whether the fitted positions bunch at one place within the pixel. Molecules spread evenly over it. */
function sitOnGrid(peaks: Peak[], psf: Psf): boolean {
  const spots = fitSpots(peaks, psfWidth(psf));
  const bunching = (axis: 'x' | 'y'): number =>
    Math.hypot(...[Math.cos, Math.sin].map((part) => mean(spots.map((spot) => part(2 * Math.PI * spot[axis])))));
  // Frames of the same few beads repeat their positions, which is no evidence.
  const places = new Set(spots.map(({ x, y }) => `${Math.round(x / 3)} ${Math.round(y / 3)}`)).size;
  const needed = Math.max(0.3, 2 / Math.sqrt(places));
  return places >= FEWEST_FOR_GRID && Math.min(bunching('x'), bunching('y')) > needed;
}
