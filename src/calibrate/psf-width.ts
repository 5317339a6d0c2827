import { gaussian, MAX_PSF_SIGMA, MIN_PSF_SIGMA } from '../core/psf.ts';
import type { Plane } from '../core/stack.ts';
import { fitLine, median, sum } from '../core/statistics.ts';
import { chanceCovariance, covariance, fluctuations } from './fluctuations.ts';
import { findPeaks, fitSpots } from './spots.ts';

export interface WidthEstimate {
  sigma: number;
  origin: string;
}

const FEWEST_SPOTS = 3;

/**
 * Two estimates, each of which can only err wide: overlap widens fitted spots, and structure widens the
 * correlation. So the narrower is taken. Null if the frames, which have no background, hold no spots.
 */
export function estimatePsfWidth(frames: Plane[], noise: number): WidthEstimate | null {
  const correlated = correlationWidth(fluctuations(frames, noise) ?? frames, noise);
  const guess = Math.min(correlated ?? 1.3, 8);
  const spots = fitSpots(findPeaks(frames, noise, guess), guess);
  if (spots.length === 0) return null;
  const fitted = { sigma: median(spots.map(({ sigma }) => sigma)), origin: `fits to ${spots.length} spots` };
  if (correlated === null || (spots.length >= FEWEST_SPOTS && fitted.sigma < correlated)) return fitted;
  return { sigma: correlated, origin: 'the correlation between neighbouring pixels' };
}

/** Fits A exp(−d² / 4σ²) + C. Lag 0 is left out, because noise adds to it alone. */
function correlationWidth(frames: Plane[], noise: number): number | null {
  const longest = Math.min(frames[0].width, frames[0].height) >> 1;
  const points: { lag: number; value: number }[] = [];
  for (let lag = 1; lag <= longest && lag < 4 * MAX_PSF_SIGMA; lag += 1 + (lag >> 2)) {
    points.push({ lag, value: covariance(frames, lag) });
    if (points.length >= 4 && points[points.length - 2].value < 0.3 * points[0].value) break;
  }
  if (points.length < 4 || points[0].value < chanceCovariance(frames, noise)) return null;

  let best = { sigma: MIN_PSF_SIGMA, misfit: Number.POSITIVE_INFINITY };
  for (let sigma = MIN_PSF_SIGMA; sigma < MAX_PSF_SIGMA; sigma *= 1.005) {
    const curve = points.map(({ lag, value }) => ({ x: gaussian(lag, Math.SQRT2 * sigma), y: value, weight: 1 }));
    const { intercept, slope } = fitLine(curve);
    const misfit = sum(curve.map(({ x, y }) => (y - intercept - slope * x) ** 2));
    if (misfit < best.misfit) best = { sigma, misfit };
  }
  return best.sigma;
}
