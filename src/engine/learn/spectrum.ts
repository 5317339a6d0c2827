import type { Plane } from '../../core/stack.ts';
import { signedIndex, transform } from '../../localize/spectrum.ts';

/** The plane is taken to be zero outside. Beyond half a cycle to a pixel, only the diagonals have frequencies. */
export function ringSpectrum({ width, height, values }: Plane): { frequencies: number[]; amplitudes: number[] } {
  const side = 2 ** Math.ceil(Math.log2(Math.max(width, height)));
  const cells = new Float64Array(2 * side * side);
  for (const [i, value] of values.entries()) cells[2 * (Math.floor(i / width) * side + (i % width))] = value;
  transform({ side, cellNm: 1, values: cells }, 'transform');
  const rings = Array.from({ length: Math.round(side / Math.SQRT2) + 1 }, () => ({ power: 0, count: 0 }));
  for (let i = 0; i < side * side; i++) {
    const ring = rings[Math.round(Math.hypot(signedIndex(i % side, side), signedIndex(Math.floor(i / side), side)))];
    ring.power += cells[2 * i] ** 2 + cells[2 * i + 1] ** 2;
    ring.count++;
  }
  return {
    frequencies: rings.map((_, i) => i / side),
    amplitudes: rings.map(({ power, count }) => Math.sqrt(power / count / values.length)),
  };
}
