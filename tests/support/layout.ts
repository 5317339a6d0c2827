// Between the oracles' plain arrays and the padded ones that shaders take.
import { toGrid } from '../../src/operators/grid.ts';
import { sourceShape } from '../oracles/blur.ts';

export function pixelCount({ width, height, frames }) {
  return width * height * frames;
}

/** Values for the whole grid, its margin included, as a buffer holds them. */
export function sourcesToGrid(grid, sources) {
  return toGrid({ ...sourceShape(grid), margin: 0 }, sources);
}

/** Rows back to back, each padded with zeros to whole quads. */
export function paddedRows(rows) {
  return Float32Array.from(rows.flatMap((row) => [...row, ...Array(-row.length & 3).fill(0)]));
}

export function rowsOf(values, length) {
  return Array.from({ length: values.length / length }, (_, row) => values.slice(row * length, (row + 1) * length));
}
