// The eight orientations of TIFF and EXIF. 1 is upright, 2 to 4 are mirrored or upside down, and 5 to 8 lie on a side.
import type { Samples } from '../core/stack.ts';

export interface Oriented {
  /** As stored. */
  width: number;
  height: number;
  orientation: number;
}

/** A turn reads down columns, which stays in the cache only a block at a time. */
const BLOCK = 64;

export function uprightSize({ width, height, orientation }: Oriented): { width: number; height: number } {
  return orientation > 4 ? { width: height, height: width } : { width, height };
}

/** Planes that lie back to back, each turned the right way up. */
export function upright<T extends Samples>(planes: T, stored: Oriented): T {
  const { orientation } = stored;
  if (orientation === 1) return planes;
  const fromRight = [2, 3, 7, 8].includes(orientation);
  const fromBottom = [3, 4, 6, 7].includes(orientation);
  const corner = (fromRight ? stored.width - 1 : 0) + (fromBottom ? (stored.height - 1) * stored.width : 0);
  const steps = [fromRight ? -1 : 1, fromBottom ? -stored.width : stored.width];
  const [across, down] = orientation > 4 ? steps.reverse() : steps;

  const { width, height } = uprightSize(stored);
  const out = new (planes.constructor as new (length: number) => T)(planes.length);
  for (let start = 0; start < planes.length; start += width * height) {
    for (let left = 0; left < width; left += BLOCK) {
      const right = Math.min(width, left + BLOCK);
      for (let y = 0; y < height; y++) {
        const from = start + corner + y * down;
        const to = start + y * width;
        for (let x = left; x < right; x++) out[to + x] = planes[from + x * across];
      }
    }
  }
  return out;
}
