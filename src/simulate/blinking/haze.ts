// Out-of-focus light: an even part, and clouds that bleach faster than it does.
import { gaussian } from '../../core/psf.ts';
import { seededRandom } from '../../core/random.ts';
import { mean } from '../../core/statistics.ts';
import { type BlinkingSpec, Stream } from './spec.ts';

const CLOUDS = 6;

/** A pixel's background is `even + cloudy * clouds[pixel]` photons. */
interface Haze {
  even: number;
  cloudy: number;
  clouds: Float32Array;
}

/** Makes a function that gives any frame's haze. */
export function hazeOf(spec: BlinkingSpec): (frame: number) => Haze {
  const { haze, unevenness, bleaching, frames } = spec;
  const clouds = cloudsOf(spec);
  return (frame) => {
    const left = (1 - bleaching) ** (frame / Math.max(1, frames - 1));
    const cloudy = haze * unevenness * left * left;
    return { even: haze * left - cloudy, cloudy, clouds };
  };
}

/** Its mean is 1. */
function cloudsOf({ width, height, seed }: BlinkingSpec): Float32Array {
  const random = seededRandom(seed, Stream.haze);
  const profile = (length: number): Float32Array => {
    const [centre, sigma] = [length * random.uniform(), length * random.uniform(0.1, 0.3)];
    return Float32Array.from({ length }, (_, i) => gaussian(i + 0.5 - centre, sigma));
  };
  const values = new Float32Array(width * height);
  for (let cloud = 0; cloud < CLOUDS; cloud++) {
    const [across, down] = [profile(width), profile(height)];
    for (let j = 0; j < height; j++) for (let i = 0; i < width; i++) values[j * width + i] += down[j] * across[i];
  }
  const level = mean(values);
  return values.map((value) => value / level);
}
