// How much detail the sharp picture holds. A linear filter cannot adapt to it by itself, as a threshold does.
import type { Kernel } from '../core/psf.ts';
import { seededRandom } from '../core/random.ts';
import { mean } from '../core/statistics.ts';
import type { StoredFrame } from './stored-frames.ts';

/** The mean square of second differences over `lag` pixels, across and down. */
export interface Bend {
  lag: number;
  meanSquare: number;
}

const LAGS = [2, 4, 8, 16, 32, 64];
const SAMPLES = 6000;
const FREQUENCIES = 24;

export function bendsOf(frames: StoredFrame[], padding: number | null): Bend[] {
  const { width, height } = frames[0];
  const random = seededRandom(8);
  return LAGS.filter((lag) => 4 * lag <= Math.min(width, height)).map((lag) => {
    const squares: number[] = [];
    for (let i = 0; i < SAMPLES; i++) {
      const { values } = frames[(i >> 1) % frames.length];
      const at = (lag + random.integer(height - 2 * lag)) * width + lag + random.integer(width - 2 * lag);
      const step = i % 2 ? lag : lag * width;
      const three = [values[at - step], values[at], values[at + step]];
      if (three.every((value) => Number.isFinite(value) && value !== padding))
        squares.push((three[0] - 2 * three[1] + three[2]) ** 2);
    }
    return { lag, meanSquare: mean(squares) };
  });
}

/**
 * The c of a power spectrum c / |∇|² that would give these bends after blur and noise. It is read at the shortest lag
 * where the picture stands well out of the noise, and is undefined if there is none.
 */
export function gradientPower(bends: Bend[], kernel: Kernel, noise: number): number | undefined {
  const ofNoise = 6 * noise * noise;
  const bend = bends.find(({ meanSquare }) => meanSquare > 2 * ofNoise);
  return bend && (bend.meanSquare - ofNoise) / unitBend(kernel, bend.lag);
}

/** The same for c = 1, by the midpoint rule over frequencies that crowd towards zero. */
function unitBend({ width, height, values }: Kernel, lag: number): number {
  const steps = Array.from({ length: FREQUENCIES }, (_, i) => (i + 0.5) / FREQUENCIES);
  const nodes = steps.map((t) => ({ frequency: Math.PI * t * t, weight: (2 * t) / FREQUENCIES }));
  const bendOf = (frequency: number, distance: number): number => 2 - 2 * Math.cos(frequency * distance);
  let total = 0;
  for (const across of nodes) {
    const [real, imaginary] = [Math.cos, Math.sin].map((wave) => {
      const waves = Array.from({ length: width }, (_, x) => wave(across.frequency * x));
      return Array.from({ length: height }, (_, y) =>
        waves.reduce((sum, weight, x) => sum + weight * values[y * width + x], 0),
      );
    });
    for (const down of nodes) {
      let power = 0;
      for (const frequency of [down.frequency, -down.frequency]) {
        let [re, im] = [0, 0];
        for (let y = 0; y < height; y++) {
          const [cos, sin] = [Math.cos(frequency * y), Math.sin(frequency * y)];
          re += real[y] * cos - imaginary[y] * sin;
          im += real[y] * sin + imaginary[y] * cos;
        }
        power += (re * re + im * im) / 2;
      }
      const response = (bendOf(across.frequency, lag) ** 2 + bendOf(down.frequency, lag) ** 2) / 2;
      total +=
        (across.weight * down.weight * power * response) / (bendOf(across.frequency, 1) + bendOf(down.frequency, 1));
    }
  }
  return total;
}
