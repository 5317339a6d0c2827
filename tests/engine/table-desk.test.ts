import { expect, test } from 'vitest';
import { driftError, observed } from '../../bench/observed.ts';
import { filterRows } from '../../src/core/localizations.ts';
import { TableDesk } from '../../src/engine/localize/table-desk.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../../src/simulate/blinking/spec.ts';

test('a table too small for its own drift takes that of the one beside it, and a filter keeps the curve', () => {
  const field = { ...BLINKING_PRESETS.dense, width: 50, height: 40, count: 20, frames: 400, driftNm: 200 };
  const movie = blinkingMovie(field);
  const all = observed(movie.truth(), field, 10, 1);
  const few = filterRows(all, (row) => row % 100 === 99);
  const units = { pixelSizeNm: 100, gain: 1, offset: 0 };
  const desk = new TableDesk();
  desk.append(1, all, units);
  desk.append(2, few, units);
  const scope = { name: '', field, range: { first: 0, count: 400 }, region: null };
  const order = { run: 1, scope, units, steps: { drift: true, merge: false, filters: {} } };

  const { curve } = desk.finish(order).summary.drift;
  expect(driftError(curve, movie.drift).centred).toBeLessThan(10);
  const filtered = desk.finish({ ...order, steps: { ...order.steps, filters: { uncertainty: [null, 10] } } }).summary;
  expect(filtered.rows).toBe(all.uncertainty.filter((nm) => nm <= 10).length);
  expect(filtered.drift.curve).toBe(curve);

  expect(desk.finish({ ...order, run: 2 }).summary.drift.message).toContain('too little data');
  const aligned = desk.rows({ ...order, run: 2, driftOf: order }, 0, few.count);
  expect(aligned.x).toEqual(desk.rows(order, 0, all.count).x.filter((_, row) => row % 100 === 99));
});
