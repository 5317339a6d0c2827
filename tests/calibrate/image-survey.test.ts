import { describe, expect, test } from 'vitest';
import { surveyImage } from '../../src/calibrate/image-survey.ts';
import { crop } from '../../src/calibrate/sample.ts';
import { seededRandom } from '../../src/core/random.ts';
import type { Plane } from '../../src/core/stack.ts';
import { clamp, mean } from '../../src/core/statistics.ts';
import { blurred, drawn, FIRST, mapped, noisy, opened, planeOf, sourceOf } from './pictures.ts';

const photograph = blurred(await planeOf(await opened('public/pictures/camera.png')));
const survey = (plane: Plane) => surveyImage(sourceOf(plane), [FIRST]);
const asBytes = (plane: Plane) => mapped(plane, (value) => clamp(Math.round(value), 0, 255));
const expectWithin = (value: number, truth: number, share: number) =>
  expect(Math.abs(value / truth - 1), `${value} for ${truth}`).toBeLessThan(share);

describe('noise', () => {
  test.each([1, 5, 15])('of deviation %i is found, with nothing clipped or padded', async (sigma) => {
    const found = await survey(noisy(photograph, sigma));
    expectWithin(found.noise, sigma, 0.03);
    expect(found).toMatchObject({ levels: { black: 0, saturation: null, padding: null }, hasGaps: false, notices: [] });
  });

  test('from photons is given as its root mean square', async () => {
    const random = seededRandom(1);
    const { noise, levels } = await survey(mapped(photograph, (value) => 1000 + random.poisson(4 * value)));
    expectWithin(noise, Math.sqrt(4 * mean(photograph.values)), 0.04);
    expect(levels.saturation).toBeNull();
    expectWithin(levels.black, 1010, 0.02);
    expectWithin(levels.white, 1980, 0.04);
  });

  test('is not lowered by clipping, padding or gaps, nor raised by hot pixels', async () => {
    const random = seededRandom(2);
    const overexposed = asBytes(
      noisy(
        mapped(photograph, (value) => 1.3 * value),
        5,
      ),
    );
    const holed = mapped(overexposed, (value, x) => (x < 90 ? 0 : random.uniform() < 0.005 ? Number.NaN : value));
    const found = await survey(holed);
    expectWithin(found.noise, 5, 0.04);
    expect(found).toMatchObject({ levels: { saturation: 255, padding: 0 }, extent: [0, 255], hasGaps: true });

    const hot = await survey(
      mapped(noisy(photograph, 5), (value) => (random.uniform() < 0.003 ? 5000 + value : value)),
    );
    expectWithin(hot.noise, 5, 0.04);
    expectWithin(hot.levels.white, 250, 0.05);
  });

  test('is never below that of rounding', async () => {
    expectWithin((await survey(asBytes(photograph))).noise, 0.29, 0.03);
  });

  test('in a JPEG is its deviation from the picture that was saved', async () => {
    const jpeg = await opened('tests/fixtures/pictures/noisy.jpg');
    const truth = await planeOf(await opened('tests/fixtures/pictures/noisy-truth.png'));
    const pixels = await planeOf(jpeg);
    const error = Math.sqrt(mean(pixels.values.map((value, i) => (value - truth.values[i]) ** 2)));
    const found = await surveyImage(jpeg, [FIRST]);
    expectWithin(found.noise, error, 0.35);
    expect(found.levels.saturation).toBeCloseTo(250, 0);
    // The same after a crop and a lossless save.
    expectWithin((await survey(crop(pixels, { left: 3, top: 5, width: 180, height: 180 }))).noise, error, 0.35);
  });
});

test('a camera offset is black even under a full 12-bit range', async () => {
  const { levels } = await survey(
    noisy(
      mapped(photograph, (value) => 950 + 12 * value),
      10,
    ),
  );
  expectWithin(levels.black, 1000, 0.03);
});

test('everything scales with the values, whatever their type', async () => {
  const bytes = asBytes(
    noisy(
      mapped(photograph, (value) => 1.1 * value),
      3,
    ),
  );
  const numbers = async (scale: number, Values) => {
    const values = Values.from(bytes.values, (value: number) => value * scale);
    const { levels, noise, bulk } = await surveyImage(sourceOf({ ...bytes, values }), [FIRST]);
    return [levels.black, levels.white, levels.saturation, noise, ...bulk].map((value) => value / scale);
  };
  const expected = await numbers(1, Uint8Array);
  expect(expected.slice(0, 3)).toEqual([0, 255, 255]);
  for (const [scale, Values] of [
    [257, Uint16Array],
    [1 / 255, Float32Array],
    [1 / 255, Float64Array],
    [1000, Float32Array],
  ]) {
    expect(await numbers(scale, Values)).toEqual(expected.map((value) => expect.closeTo(value, 1.5)));
  }
});

test.each([
  ['zeros', drawn(64, () => 0)],
  ['a constant', drawn(64, () => 700)],
  ['a negative constant', drawn(64, () => -3)],
  ['gaps alone', drawn(64, () => Number.NaN)],
  ['one pixel', drawn(1, () => 5)],
  ['a ramp', drawn(64, (x, y) => x / 7 + y / 11)],
  ['one row', { width: 50, height: 1, values: Float32Array.from({ length: 50 }, (_, i) => i % 7) }],
])('%s still has a range and a noise', async (_, plane) => {
  const { levels, noise, bulk } = await survey(plane);
  expect(levels).toMatchObject({ saturation: null, padding: null });
  for (const size of [noise, levels.white - levels.black, bulk[1] - bulk[0]])
    expect(size > 0 && size < 1000).toBe(true);
});

describe('padding', () => {
  const grainy = noisy(photograph, 2);
  const inside = (x: number, y: number) => 330 - Math.abs(x - 250) - Math.abs(y - 250);
  const object = mapped(photograph, (value, x, y) => (Math.hypot(x - 250, y - 250) < 150 ? value + 20 : 0));
  const streaked = mapped(object, (_, x, y) =>
    mean(object.values.subarray(y * object.width + x, y * object.width + x + 15)),
  );

  test.each([
    ['letterbox bars', 0, mapped(grainy, (value, _, y) => (y < 60 || y > 440 ? 0 : value))],
    ['bars without noise', 0, mapped(photograph, (value, _, y) => (y < 60 || y > 440 ? 0 : value))],
    [
      'corners with a blended edge',
      0,
      asBytes(mapped(grainy, (value, x, y) => value * clamp(inside(x, y) + 0.3, 0, 1))),
    ],
    ['a thin border', 0, mapped(grainy, (value, x) => (x > 498 ? 0 : value))],
    [
      'a grey mask',
      128,
      asBytes(mapped(grainy, (value, x, y) => (Math.max(Math.abs(x - 300), Math.abs(y - 90)) < 30 ? 128 : value))),
    ],
    ['crushed shadows', null, asBytes(mapped(grainy, (value) => 1.5 * (value - 70)))],
    ['a blurred object on zero', null, blurred(object)],
    ['the same in bytes', null, asBytes(blurred(object))],
    ['a barely blurred object', null, blurred(object, 1)],
    ['an object in straight motion', null, streaked],
    ['a noise-free picture in bytes', null, asBytes(photograph)],
  ])('%s gives %s', async (_, padding, plane) => {
    expect((await survey(plane)).levels.padding).toBe(padding);
  });
});
