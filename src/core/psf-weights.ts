import { sum } from './statistics.ts';
import type { Point } from './view.ts';

export const MAX_PSF_SIZE = 255;

/** A PSF's values in any units, row-major, with the origin at floor(size / 2). */
export interface Weights {
  width: number;
  height: number;
  values: Float64Array;
}

/** `value` takes offsets from the origin, with y downwards. */
export function weightsFrom(width: number, height: number, value: (x: number, y: number) => number): Weights {
  const values = new Float64Array(width * height);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      values[row * width + column] = value(column - (width >> 1), row - (height >> 1));
    }
  }
  return { width, height, values };
}

/** The value at an offset from the origin, which is 0 beyond the edges. */
export function weightAt({ width, height, values }: Weights, x: number, y: number): number {
  const column = x + (width >> 1);
  const row = y + (height >> 1);
  return column >= 0 && column < width && row >= 0 && row < height ? values[row * width + column] : 0;
}

/** Relative to the origin. */
export function centroidOf({ width, height, values }: Weights): Point {
  const moment = (offset: (i: number) => number): number => sum(values.map((value, i) => value * offset(i)));
  return {
    x: moment((i) => (i % width) - (width >> 1)) / sum(values),
    y: moment((i) => Math.floor(i / width) - (height >> 1)) / sum(values),
  };
}

/** Without empty borders, as far as they go evenly on both sides, so that the origin stays. Within the size limit. */
export function cropped(weights: Weights): Weights {
  const { width, height, values } = weights;
  let [reachX, reachY] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (values[i] === 0) continue;
    reachX = Math.max(reachX, Math.abs((i % width) - (width >> 1)));
    reachY = Math.max(reachY, Math.abs(Math.floor(i / width) - (height >> 1)));
  }
  const side = (reach: number, old: number): number => Math.min(2 * reach + 1, old, MAX_PSF_SIZE);
  return weightsFrom(side(reachX, width), side(reachY, height), (x, y) => weightAt(weights, x, y));
}
