// Where a movie's spots depart from what the fit can model, in words for the user.
import { significant } from '../core/statistics.ts';
import type { FittedFrames } from './learn-profile.ts';
import type { SpotModel } from './spot-model.ts';

/** A cylindrical lens gives a deviation of 0.3 or more, and ordinary aberrations under 0.1. */
const ASTIGMATIC = 0.17;
const ELONGATED = 0.1;
/** In deviations of the noise: pixels this bright belong to spots. */
const LIT = 3;
const MOST_EXCESS_VARIANCE = 2;

export function misfitsOf(model: SpotModel, frames: FittedFrames): string[] {
  const { stretch, saturation } = model;
  const percent = (logarithm: number): number => Math.round(100 * Math.expm1(logarithm));
  const elongation = Math.hypot(...stretch.mean);
  const excess = residualVariance(model, frames);
  return [
    stretch.deviation > ASTIGMATIC &&
      `The spots are not round: their width over their height varies by ${percent(stretch.deviation)}%, as in an astigmatic 3D movie. Positions are in 2D, depth is not measured, and the longest spots may be split in two.`,
    elongation > ELONGATED &&
      `The spots are on average ${percent(elongation)}% longer one way than the other. The joint fit allows for that; single-emitter fitting does not.`,
    excess > MOST_EXCESS_VARIANCE &&
      `The spots do not fit the model: what it leaves over has ${significant(excess, 2)} times the variance of the noise. Uncertainties are too small, and some rows may be false.`,
    saturation !== null &&
      frames.trust.some((trust) => trust === 0) &&
      `Some pixels saturate at ${saturation}. Their spots are fitted from the flanks.`,
  ].filter((notice) => notice !== false);
}

/** On the spots, as a multiple of the noise's. */
function residualVariance({ noise, level }: SpotModel, { observed, expected, trust }: FittedFrames): number {
  let [squares, count] = [0, 0];
  for (let i = 0; i < observed.length; i++) {
    const light = expected[i] - level;
    if (light < LIT * noise.sigma || trust[i] === 0) continue;
    squares += (trust[i] * (observed[i] - expected[i]) ** 2) / (noise.sigma ** 2 + noise.gain * light);
    count++;
  }
  return squares / count || 0;
}
