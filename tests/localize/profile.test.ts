import { expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { brightDensity, indexPoints, pagesIn } from '../../src/localize/point-index.ts';
import { profileOfPlane, profileOfPoints } from '../../src/localize/profile.ts';
import { tableOf } from './tables.ts';

const FIELD = { width: 50, height: 50, frames: 1, pixelSizeNm: 100 };
const FWHM = 2 * Math.sqrt(2 * Math.LN2);
/** Across the field's diagonal. */
const BAND = { from: { x: 20, y: 30 }, to: { x: 30, y: 20 }, width: 8 };
const random = seededRandom(4);
const column = (count, make) => Array.from({ length: count }, make);

test("a filament's width is that of its points' scatter and their uncertainty together", () => {
  const [along, across] = [column(40_000, () => random.uniform(0, 5000)), column(40_000, () => 20 * random.normal())];
  const table = tableOf({
    x: along.map((at, i) => at + across[i] / Math.SQRT2),
    y: along.map((at, i) => at - across[i] / Math.SQRT2),
    uncertainty: along.map(() => 15),
  });
  const { halfMaximum, points, values } = profileOfPoints(indexPoints(table, FIELD), BAND);
  expect((100 * (halfMaximum[1] - halfMaximum[0])) / (FWHM * 25)).toBeCloseTo(1, 1);
  expect((halfMaximum[0] + halfMaximum[1]) / 2).toBeCloseTo(Math.hypot(5, 5), 1);
  const perPixel = 40_000 / (50 * Math.SQRT2);
  expect(points / (8 * perPixel)).toBeCloseTo(1, 1);
  expect(Math.max(...values) / (perPixel / (0.25 * Math.sqrt(2 * Math.PI)))).toBeCloseTo(1, 1);
});

test("a plane's width is measured above its background, and a peak that is cut off has none", () => {
  const ridge = (i) => 300 + 50 * Math.exp(-(((i % 50) - Math.floor(i / 50)) ** 2) / 2 / (2 * 1.8 ** 2));
  const plane = { ...FIELD, values: Float32Array.from(column(2500, (_, i) => ridge(i))) };
  const { halfMaximum } = profileOfPlane(plane, BAND);
  expect((halfMaximum[1] - halfMaximum[0]) / (FWHM * 1.8)).toBeCloseTo(1, 1);
  expect(profileOfPlane(plane, { ...BAND, to: { x: 25, y: 25 } }).halfMaximum).toBeNull();
});

test('a small box is given a small share of the points, with all of its own, and white follows the density', () => {
  const [x, y] = [0, 1].map(() => column(200_000, () => random.uniform(0, 5000)));
  const index = indexPoints(tableOf({ x, y, uncertainty: x.map(() => 5) }), FIELD);
  const given = pagesIn(index, [10, 20, 12, 23]).flatMap((page) => [...page]);
  const inside = (px, py) => px >= 10 && px < 12 && py >= 20 && py < 23;
  expect(given.filter((px, i) => i % 3 === 0 && inside(px, given[i + 1])).length).toBe(
    x.filter((nm, i) => inside(nm / 100, y[i] / 100)).length,
  );
  expect(given.length / 3).toBeLessThan(0.03 * 200_000);
  expect(brightDensity(index, 3) / (200_000 / 2500)).toBeCloseTo(1.05, 1);
});
