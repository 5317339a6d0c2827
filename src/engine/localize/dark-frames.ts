import { meanFrame, readSpread } from '../../calibrate/stored-frames.ts';
import { InputError } from '../../core/errors.ts';
import type { CameraSettings } from '../../core/localize-settings.ts';
import { DEFAULT_SETTINGS } from '../../core/settings.ts';
import type { PixelSource } from '../../core/stack.ts';
import { mean, quantiles, significant } from '../../core/statistics.ts';

const MOST_FRAMES = 200;
/** Hot pixels and cosmic rays are left out of the means. */
const KEPT_SHARE = 0.99;
/** The noise of neighbouring pixels is all but independent, and a blinking spot lights both. */
const MOST_CORRELATION = 0.3;

/** The offset and the read noise, from frames taken with the shutter closed. */
export async function readDarkFrames(source: PixelSource): Promise<NonNullable<CameraSettings['dark']>> {
  const { name, width } = await source.indexed;
  const frames = await readSpread(source, [DEFAULT_SETTINGS], MOST_FRAMES);
  if (frames.length < 2) throw new InputError(`${name}: the read noise needs at least two dark frames.`);
  const means = meanFrame(frames);
  const [variances, covariances] = [0, 1].map(() => new Float32Array(means.length));
  for (const { values } of frames) {
    for (let i = 0; i < means.length; i++) {
      // Diagonal, since a sensor's rows and columns each share some noise.
      const other = (i + width + 1) % means.length;
      variances[i] += (values[i] - means[i]) ** 2 / (frames.length - 1);
      covariances[i] += ((values[i] - means[i]) * (values[other] - means[other])) / (frames.length - 1);
    }
  }
  const [offset, variance] = [means, variances].map(bulkMean);
  if (!Number.isFinite(offset + variance)) throw new InputError(`${name}: some of its pixels are not numbers.`);
  if (mean(covariances) > MOST_CORRELATION * mean(variances))
    throw new InputError(`${name}: light comes and goes in it, so these are not dark frames.`);
  return { name, offset: significant(offset, 5), readNoise: significant(Math.sqrt(variance)) };
}

function bulkMean(values: Float32Array): number {
  const [middle, high] = quantiles(values, [0.5, KEPT_SHARE]);
  return mean(values.map((value) => Math.min(value, 2 * high - middle)));
}
