import { expect, test } from 'vitest';
import { observed } from '../../bench/observed.ts';
import { finishRows } from '../../src/localize/finish.ts';
import { scoreWithin } from '../../src/localize/scope.ts';
import { columnHistogram } from '../../src/localize/summary.ts';
import { tableOf as tableOfSpots } from '../../src/localize/table.ts';
import { converted } from '../../src/localize/units.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../../src/simulate/blinking/spec.ts';
import { tableOf } from './tables.ts';

const FIELD = { width: 40, height: 40, frames: 10, pixelSizeNm: 100 };
const ROWS = tableOf({
  frame: [0, 1, 1, 5],
  x: [1000, 1004, 3000, 2000],
  y: [1000, 1000, 3000, 2000],
  intensity: [400, 700, 900, 2000],
  uncertainty: [10.1, 10.1, 30, Number.NaN],
});
const kept = (filters, merge = false) => [...finishRows(ROWS, FIELD, { drift: false, merge, filters }).table.intensity];

test('filters take in their bounds, count frames from 1, and drop what is not known', () => {
  expect(kept({ uncertainty: [null, 10.1] })).toEqual([400, 700]);
  expect(kept({ uncertainty: [10.1, null], intensity: [null, 800] })).toEqual([400, 700]);
  expect(kept({ frame: [2, 6] })).toEqual([700, 900, 2000]);
  expect(kept({ uncertainty: [null, null], detections: [2, null] })).toEqual([400, 700, 900, 2000]);
});

test('filters act on the merged rows', () => {
  expect(kept({ intensity: [1000, null] }, true)).toEqual([1100, 2000]);
  expect(kept({ detections: [2, null] }, true)).toEqual([1100]);
});

test('drift counts from the first frame that was localized, and is not carried on beyond the range', () => {
  const spec = { ...BLINKING_PRESETS.dense, width: 50, height: 40, count: 20, frames: 900, driftNm: 500 };
  const movie = blinkingMovie(spec);
  const found = observed(movie.truth(500, 300), { ...spec, frames: 1 }, 10, 1);
  const inRange = finishRows(found, spec, { drift: false, merge: false, filters: { frame: [501, null] } }).table;
  const { drift } = finishRows(inRange, spec, { drift: true, merge: false, filters: {} }).correction;
  for (const axis of ['x', 'y']) {
    expect([drift[axis][0], drift[axis][500], drift[axis][899]]).toEqual([0, 0, drift[axis][799]]);
    expect(Math.abs(drift[axis][799] - (movie.drift[axis][799] - movie.drift[axis][500]))).toBeLessThan(25);
  }
});

test('a region is scored against the truth inside it', () => {
  const found = tableOf({ frame: [1], x: [3010], y: [3000] });
  const scope = { name: '', field: FIELD, range: { first: 0, count: 10 } };
  expect(scoreWithin(found, ROWS, { ...scope, region: null }).jaccard).toBe(25);
  const region = { left: 24, top: 22, width: 12, height: 14 };
  expect(scoreWithin(found, ROWS, { ...scope, region })).toMatchObject({ jaccard: 100, rmseNm: 10 });
});

test('a table in other units is the one that the fit would have given in them', () => {
  const variances = { place: 0.01 };
  const spots = [{ frame: 0, x: 3.2, y: 7.9, width: 1.3, brightness: 5000, background: 260, residual: 14, variances }];
  const [from, to] = [
    { pixelSizeNm: 100, gain: 2, offset: 80 },
    { pixelSizeNm: 160, gain: 7.5, offset: 200 },
  ];
  const table = converted(tableOfSpots(spots, 100, from), from, to);
  for (const [column, values] of Object.entries(tableOfSpots(spots, 160, to)))
    if (values.length) expect(table[column][0] / (values[0] || 1), column).toBeCloseTo(values[0] ? 1 : 0, 5);
});

test('a histogram has whole frames in each bin, and shows what the filters keep', () => {
  const { table } = finishRows(ROWS, FIELD, { drift: false, merge: false, filters: { intensity: [800, null] } });
  const { low, high, all, kept } = columnHistogram(ROWS, table, 'frame');
  expect([low, high, [...all], [...kept]]).toEqual([0.5, 6.5, [1, 2, 0, 0, 0, 1], [0, 1, 0, 0, 0, 1]]);
  expect(columnHistogram(ROWS, table, 'detections')).toBeUndefined();
});
