import type { Drift } from '../../core/localizations.ts';
import { seededRandom } from '../../core/random.ts';
import { type BlinkingSpec, Stream } from './spec.ts';

const WAVES = 8;

/** A stage that settles along one direction, and wanders about that path. */
export function simulatedDrift({ frames, driftNm, seed }: BlinkingSpec): Drift {
  const random = seededRandom(seed, Stream.drift);
  const heading = random.uniform(0, 2 * Math.PI);
  const [x, y] = [Math.cos(heading), Math.sin(heading)].map((share) => {
    // Amplitudes that fall as 1 / k are those of a random walk.
    const waves = Array.from({ length: WAVES }, (_, k) => (0.15 * random.normal()) / (k + 1));
    return Float32Array.from({ length: frames }, (_, frame) => {
      const time = frame / frames;
      const wander = waves.reduce((total, wave, k) => total + wave * Math.sin(Math.PI * (k + 1) * time), 0);
      return share * (1 - Math.exp(-2 * time)) + wander;
    });
  });
  const farthest = x.reduce((most, value, frame) => Math.max(most, Math.hypot(value, y[frame])), 0);
  const scaled = (value: number) => (farthest > 0 ? (value * driftNm) / farthest : 0);
  return { x: x.map(scaled), y: y.map(scaled) };
}
