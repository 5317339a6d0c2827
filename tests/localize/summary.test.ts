import { expect, test } from 'vitest';
import { countsPerFrame, subpixelHistogram } from '../../src/localize/summary.ts';
import { tableOf } from './tables.ts';

test('rows are counted by frame, and by their place in a pixel', () => {
  const field = { width: 9, height: 9, frames: 4, pixelSizeNm: 160 };
  const table = tableOf({ frame: [0, 0, 0, 2], x: [10, 210, 410, -10], y: [0, 160, 350, 120] });
  expect([...countsPerFrame(table, field)]).toEqual([3, 0, 1, 0]);
  const { x, y, worstDeviation } = subpixelHistogram(table, field, 4);
  expect([[...x], [...y], worstDeviation]).toEqual([[1, 1, 1, 1], [3, 0, 0, 1], 2]);
});
