// Real spots are not Gaussian: they have a flatter top, rings, and a halo of light that is out of focus. Left out of
// the model, those are fitted as faint molecules on and beside every bright one.
import { cholesky, solveCholesky } from '../core/cholesky.ts';
import { coreAt, HALO, type Profile, type Spot, type SpotModel } from './spot-model.ts';

/** Frames back to back, in counts. */
export interface FittedFrames {
  width: number;
  height: number;
  observed: Float32Array;
  expected: Float32Array;
  /** From 0 to 1. */
  trust: Float32Array;
}

/** How far from 0 the kurtosis and the halo's first knot may be expected to lie. The halo falls off as Airy's does. */
const PRIOR_DEVIATIONS = [
  0.05,
  ...Array.from({ length: HALO.knots }, (_, knot) => 0.02 * (HALO.from / radiusOf(knot)) ** 3),
];
/** The kurtosis, the knots, and a level for the background. */
const UNKNOWNS = HALO.knots + 2;

export function radiusOf(knot: number): number {
  return HALO.from + knot * HALO.step;
}

/** The profile that best explains what the spots leave over, by weighted least squares. */
export function learntProfile(spots: Spot[], frames: FittedFrames, { profile, noise, level }: SpotModel): Profile {
  const { observed, expected, trust } = frames;
  const slopes = slopesOf(spots, frames);
  const normal = new Float64Array(UNKNOWNS * UNKNOWNS);
  const rightSide = new Float64Array(UNKNOWNS);
  for (let pixel = 0, at = 0; pixel < observed.length; pixel++, at += UNKNOWNS) {
    const weight = trust[pixel] / (noise.sigma ** 2 + noise.gain * Math.max(0, expected[pixel] - level));
    slopes[at + UNKNOWNS - 1] = 1;
    for (let r = 0; r < UNKNOWNS; r++) {
      const weighted = weight * slopes[at + r];
      if (weighted === 0) continue;
      rightSide[r] += weighted * (observed[pixel] - expected[pixel]);
      for (let c = 0; c <= r; c++) normal[r * UNKNOWNS + c] += weighted * slopes[at + c];
    }
  }
  const values = [profile.kurtosis, ...profile.halo];
  for (const [i, deviation] of PRIOR_DEVIATIONS.entries()) {
    normal[i * (UNKNOWNS + 1)] += deviation ** -2;
    rightSide[i] -= values[i] / deviation ** 2;
  }
  const factor = cholesky(normal, UNKNOWNS);
  if (!factor) return profile;
  const step = solveCholesky(factor, rightSide);
  const [kurtosis, ...halo] = values.map((value, i) => value + step[i]);
  // Light is never negative.
  return { kurtosis, halo: halo.map((value, knot) => Math.max(value, -coreAt(radiusOf(knot) ** 2, kurtosis))) };
}

/** How each pixel changes with each unknown. */
function slopesOf(spots: Spot[], { width, height, observed }: FittedFrames): Float32Array {
  const slopes = new Float32Array(observed.length * UNKNOWNS);
  for (const spot of spots) {
    const reach = radiusOf(HALO.knots) * spot.width;
    const peak = spot.brightness / (2 * Math.PI * spot.width ** 2);
    for (let y = Math.max(0, Math.ceil(spot.y - reach)); y < Math.min(height, spot.y + reach); y++) {
      for (let x = Math.max(0, Math.ceil(spot.x - reach)); x < Math.min(width, spot.x + reach); x++) {
        const at = ((spot.frame * height + y) * width + x) * UNKNOWNS;
        const spread = ((x - spot.x) ** 2 + (y - spot.y) ** 2) / spot.width ** 2;
        if (spread < 25) slopes[at] += peak * (coreAt(spread, 1) - coreAt(spread, 0));
        const place = (Math.sqrt(spread) - HALO.from) / HALO.step;
        for (let knot = Math.max(0, Math.floor(place)); knot < Math.min(HALO.knots, place + 1); knot++)
          slopes[at + 1 + knot] += peak * (1 - Math.abs(place - knot));
      }
    }
  }
  return slopes;
}
