import { expect, test } from 'vitest';
import { gridLength, toGrid } from '../../src/operators/grid.ts';

// The shader tests lay their expectations out with toGrid, so here it is held to a literal.
test('frames lie inside their margins, in rows of whole quads', () => {
  const grid = { width: 1, height: 2, margin: 1, frames: 2 };
  const row = (value) => [0, value, 0, 0];
  expect([...toGrid(grid, [1, 2, 3, 4], 10)]).toEqual([0, 10, 20, 0, 0, 30, 40, 0].flatMap(row));
  expect(gridLength(grid)).toBe(32);
});
