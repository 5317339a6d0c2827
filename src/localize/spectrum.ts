// Fourier transforms of point patterns. A field larger than the grid is folded onto it, which only samples the
// spectrum more coarsely, so the cost does not grow with the field.
import FFT from 'fft.js';
import type { Field } from '../core/localizations.ts';
import { clamp } from '../core/statistics.ts';

/** A square of complex cells, real and imaginary parts in turn. */
export interface FoldedGrid {
  side: number;
  cellNm: number;
  values: Float64Array;
}

/** As large as the field, up to `maxSide`. */
export function foldedGrid({ width, height, pixelSizeNm }: Field, cellNm: number, maxSide: number): FoldedGrid {
  const side = clamp(2 ** Math.ceil(Math.log2((Math.max(width, height) * pixelSizeNm) / cellNm)), 64, maxSide);
  return { side, cellNm, values: new Float64Array(2 * side * side) };
}

/** The index of the real part of the cell that holds a point. */
export function cellAt({ side, cellNm }: FoldedGrid, x: number, y: number): number {
  return 2 * ((Math.floor(y / cellNm) & (side - 1)) * side + (Math.floor(x / cellNm) & (side - 1)));
}

/** The upper half of the indices stands for negative frequencies, or shifts. */
export function signedIndex(index: number, side: number): number {
  return index < side / 2 ? index : index - side;
}

/** In place. */
export function transform({ side, values }: FoldedGrid, direction: 'transform' | 'inverseTransform'): void {
  const fft = new FFT(side);
  const [line, result] = [new Float64Array(2 * side), new Float64Array(2 * side)];
  for (const [between, along] of [
    [2 * side, 2],
    [2, 2 * side],
  ]) {
    for (let j = 0; j < side; j++) {
      for (let i = 0, at = j * between; i < side; i++, at += along) {
        line[2 * i] = values[at];
        line[2 * i + 1] = values[at + 1];
      }
      fft[direction](result, line);
      for (let i = 0, at = j * between; i < side; i++, at += along) {
        values[at] = result[2 * i];
        values[at + 1] = result[2 * i + 1];
      }
    }
  }
}
