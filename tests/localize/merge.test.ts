import { expect, test } from 'vitest';
import { mergeBlinks } from '../../src/localize/merge.ts';
import { tableOf } from './tables.ts';

test('a blink becomes one row, weighted by inverse variance', () => {
  const merged = mergeBlinks(
    tableOf({
      frame: [4, 5],
      x: [1000, 1025],
      y: [500, 490],
      sigma: [100, 150],
      intensity: [800, 200],
      offset: [10, 12],
      bkgstd: [3, 4],
      uncertainty: [10, 20],
    }),
  );
  const expected = { frame: 4, x: 1005, y: 498, sigma: 110, intensity: 1000, offset: 22, bkgstd: 5, detections: 2 };
  expect(merged.count).toBe(1);
  for (const [name, value] of Object.entries(expected)) expect(merged[name][0], name).toBeCloseTo(value, 3);
  expect(merged.uncertainty[0]).toBeCloseTo(Math.sqrt(80), 3);
});

test('gaps are bridged up to a limit, and merging again keeps the counts', () => {
  const table = tableOf({ frame: [0, 1, 3, 6], x: [0, 0, 0, 0], uncertainty: [9, 9, 9, 9] });
  expect([...mergeBlinks(table, { maxGap: 0 }).detections]).toEqual([2, 1, 1]);
  expect([...mergeBlinks(table).detections]).toEqual([3, 1]);
  expect([...mergeBlinks(mergeBlinks(table), { maxGap: 5 }).detections]).toEqual([4]);
});

test('neighbours stay apart: in one frame, or farther than their uncertainty allows', () => {
  const table = tableOf({ frame: [0, 0, 1, 1, 2], x: [0, 20, 18, 2, 80], uncertainty: [5, 5, 5, 5, 5] });
  expect([...mergeBlinks(table).x]).toEqual([1, 19, 80]);
});

test('rows without an uncertainty weigh the same', () => {
  const merged = mergeBlinks(tableOf({ frame: [0, 1, 2], x: [0, 90, 150], uncertainty: [NaN, NaN, NaN] }));
  expect([...merged.x, ...merged.uncertainty]).toEqual([45, 150, NaN, NaN]);
});
