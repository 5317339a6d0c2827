import type { StoredFrame } from './stored-frames.ts';

const FEWEST_PIXELS = 4;

/** The greatest value, if pixels pile up on it as they do where a camera cuts off. */
export function saturationOf(frames: StoredFrame[]): number | null {
  let [greatest, count] = [Number.NEGATIVE_INFINITY, 0];
  for (const { values } of frames) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] > greatest) [greatest, count] = [values[i], 0];
      if (values[i] === greatest) count++;
    }
  }
  return count >= FEWEST_PIXELS ? greatest : frames[0].values instanceof Uint16Array ? 65_535 : null;
}
