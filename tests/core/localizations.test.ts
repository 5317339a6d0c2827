import { expect, test } from 'vitest';
import { concatenateLocalizations, filterRows, framesOf, rowsOfFrames } from '../../src/core/localizations.ts';
import { tableOf } from '../localize/tables.ts';

test('batches join in frame order, without their spare rows', () => {
  const late = { ...tableOf({ frame: [5, 5, 9], x: [1, 2, 99] }), count: 2 };
  const table = concatenateLocalizations([late, tableOf({ frame: [0, 5], x: [3, 4], detections: [7, 8] })]);
  expect([...table.frame]).toEqual([0, 5, 5, 5]);
  expect([...table.x]).toEqual([3, 1, 2, 4]);
  expect([...table.detections]).toEqual([7, 1, 1, 8]);
  expect(concatenateLocalizations([]).count).toBe(0);
});

test('rows are found by frame, and filtered', () => {
  const table = tableOf({ frame: [1, 1, 3, 6], x: [10, 20, 30, 40] });
  expect(rowsOfFrames(table, 2, 4)).toEqual({ start: 2, end: 3 });
  expect(rowsOfFrames(table, 7)).toEqual({ start: 4, end: 4 });
  expect([...framesOf(table)].map(Object.values).join(' ')).toBe('1,0,2 3,2,3 6,3,4');
  expect(filterRows(table, (row) => row % 2 === 1)).toEqual(tableOf({ frame: [1, 6], x: [20, 40] }));
});
