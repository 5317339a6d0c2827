import type { Kernel } from '../../src/core/psf.ts';

/** The sum of the weights, each times `term` of its offset from the origin. */
export function moment({ width, height, values }: Kernel, term: (x: number, y: number) => number): number {
  return values.reduce(
    (total, value, i) =>
      total + value * term((i % width) - Math.floor(width / 2), Math.floor(i / width) - Math.floor(height / 2)),
    0,
  );
}
