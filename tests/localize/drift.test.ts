import { expect, test } from 'vitest';
import { driftError, observed } from '../../bench/observed.ts';
import { allocateLocalizations } from '../../src/core/localizations.ts';
import { seededRandom } from '../../src/core/random.ts';
import { correctDrift } from '../../src/localize/drift.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../../src/simulate/blinking/spec.ts';

const SPEC = { ...BLINKING_PRESETS.dense, width: 50, height: 40, count: 20, frames: 400 };

function simulated(changes = {}) {
  const movie = blinkingMovie({ ...SPEC, ...changes });
  return { drift: movie.drift, table: observed(movie.truth(), SPEC, 10, 1) };
}

function expectUnchanged(table, outcome) {
  const result = correctDrift(table, SPEC);
  expect([result.outcome, result.drift]).toEqual([outcome, null]);
  expect(result.table).toBe(table);
  expect(result.message).toMatch(/Nothing was changed\.$/);
}

test.each([200, 800])('a drift of %d nm is recovered to 10 nm, and taken off a copy of the table', (driftNm) => {
  const { table, drift } = simulated({ driftNm });
  const last = table.count - 1;
  const [x, y] = [table.x[last], table.y[last]];
  const result = correctDrift(table, SPEC);
  expect(driftError(result.drift, drift).centred).toBeLessThan(10);
  expect([result.drift.x[0], table.x[last]]).toEqual([0, x]);
  expect(result.table.x[last]).toBeCloseTo(x - result.drift.x[table.frame[last]], 2);
  expect(result.table.y[last]).toBeCloseTo(y - result.drift.y[table.frame[last]], 2);
});

test("a random walk is recovered too, though it is not of the simulator's kind", () => {
  const { table, drift } = simulated();
  const random = seededRandom(3);
  for (const axis of ['x', 'y']) {
    for (let t = 1; t < SPEC.frames; t++) drift[axis][t] = drift[axis][t - 1] + 0.35 + 2 * random.normal();
    for (let row = 0; row < table.count; row++) table[axis][row] += drift[axis][table.frame[row]];
  }
  expect(driftError(correctDrift(table, SPEC).drift, drift).centred).toBeLessThan(10);
});

test.each([1, 2])('no drift is invented (seed %d)', (seed) => {
  expectUnchanged(simulated({ seed }).table, 'no drift');
});

test('an even scatter, parallel lines, a few rows and a single frame are too little data', () => {
  const { table } = simulated({ structure: 'uniform', blinks: 0.001 });
  expectUnchanged(table, 'too little data');
  expectUnchanged({ ...table, y: table.y.map((y) => 900 * Math.round(y / 900) + (y % 20)) }, 'too little data');
  expectUnchanged({ ...table, frame: table.frame.map(() => 3) }, 'too little data');
  expectUnchanged(simulated({ frames: 20 }).table, 'too little data');
  expectUnchanged(allocateLocalizations(0), 'too little data');
});
