import type { Plane } from '../core/stack.ts';
import { dot } from '../core/statistics.ts';
import { meanFrame } from './stored-frames.ts';

/**
 * Molecules blink independently, so without the mean frame the correlation between pixels is the PSF's own,
 * at any density (as in SOFI: Dertinger et al. 2009). Null if little blinks.
 */
export function fluctuations(frames: Plane[], noise: number): Plane[] | null {
  const { length } = frames[0].values;
  const average = meanFrame(frames);
  const changes = frames.map((frame) => {
    const values = new Float32Array(length);
    for (let i = 0; i < length; i++) values[i] = frame.values[i] - average[i];
    return { ...frame, values };
  });
  const blinking = covariance(changes, 1);
  return blinking > 0.1 * covariance(frames, 1) && blinking > chanceCovariance(frames, noise) ? changes : null;
}

/** The mean product of pixels `lag` apart, across and down. */
export function covariance(frames: Plane[], lag: number): number {
  const { width, height } = frames[0];
  let total = 0;
  for (const { values } of frames) {
    total += dot(values.subarray(lag * width), values);
    for (let start = 0; start < values.length; start += width) {
      for (let i = start + lag; i < start + width; i++) total += values[i] * values[i - lag];
    }
  }
  return total / (frames.length * ((width - lag) * height + width * (height - lag)));
}

/** Ten times what noise alone would typically give. */
export function chanceCovariance(frames: Plane[], noise: number): number {
  return (10 * noise * noise) / Math.sqrt(frames.length * frames[0].values.length);
}
