// Continuous images through the same path as the command line: survey, tiles, method, and back.
import { describe, expect, test } from 'vitest';
import { degraded, score } from '../../bench/deblur-protocol.ts';
import { defaultRecipe, imageProblem, restoredPicture } from '../../bench/pictures.ts';
import { crop } from '../../src/calibrate/sample.ts';
import { openAsset } from '../../src/cli/assets.ts';
import { kernelOf } from '../../src/core/psf.ts';
import { remembered } from '../../src/core/remembered.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { dot, mean } from '../../src/core/statistics.ts';
import { tilesOf, windowOf } from '../../src/engine/tiles.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
const psf = { kind: 'shake', size: 13, seed: 3 };
const [SIDE, BORDER, NOISE] = [72, 12, 2];
const INNER = { left: BORDER, top: BORDER, width: SIDE, height: SIDE };
const source = await openStack([await openAsset('pictures/camera.png')]);
const camera = { ...source.info, values: await source.read(DEFAULT_SETTINGS, 0, 1) };
const scene = crop(camera, { left: 215, top: 110, width: SIDE + 2 * BORDER, height: SIDE + 2 * BORDER });
const truth = crop(scene, INNER);
// A real crop: what lies beyond it has been blurred in, and is unknown.
const blurred = crop(degraded(scene, psf, NOISE, 1), INNER);
const plainResultOf = remembered((method) => restored(method, blurred));

async function restored(method, picture, settings = {}, tileSide = undefined) {
  const problem = await imageProblem(picture, { psf, ...settings });
  const recipe = method && (await defaultRecipe(host.job, method, problem));
  return restoredPicture(host.job, { problem, recipe, tileSide });
}

const mapped = (plane, change) => ({
  ...plane,
  values: plane.values.map((value, i) => change(value, i % plane.width, Math.floor(i / plane.width))),
});
const inBox = (x, y, left, top, side) => x >= left && x < left + side && y >= top && y < top + side;

/** The PSNR over the pixels that `counts`. */
function scoreWhere(values, counts, against = truth) {
  const kept = (_, i) => counts(i % SIDE, Math.floor(i / SIDE));
  return score(values.filter(kept), { values: against.values.filter(kept) });
}

describe.each([
  ['wiener', 4],
  ['richardson-lucy', 3],
  ['fista', 6],
  ['bd2n2', 6],
  ['drnn', 6],
])('%s', (method, gain) => {
  const plainResult = () => plainResultOf(method);

  test(`gains ${gain} dB on a real crop, half of that at its border too, and keeps the mean`, async () => {
    const result = await plainResult();
    const atBorder = (x, y) => !inBox(x, y, 5, 5, SIDE - 10);
    expect(score(result, truth)).toBeGreaterThan(score(blurred.values, truth) + gain);
    expect(scoreWhere(result, atBorder)).toBeGreaterThan(scoreWhere(blurred.values, atBorder) + gain / 2);
    expect(Math.abs(mean(result) - mean(truth.values))).toBeLessThan(1);
  });

  test('NaN, a black bar and a dazzling light do not spread', async () => {
    const lit = mapped(scene, (value, x, y) => (inBox(x, y, BORDER + 54, BORDER + 54, 4) ? 10_000 : value));
    const spoiled = mapped(crop(degraded(lit, psf, NOISE, 1), INNER), (value, x, y) =>
      inBox(x, y, 10, 44, 9) || (x === 30 && y === 30) ? Number.NaN : y < 10 ? 0 : Math.min(value, 255),
    );
    const result = await restored(method, spoiled);
    expect(result.every(Number.isFinite)).toBe(true);
    expect(result.subarray(0, 10 * SIDE).every((value) => value === 0)).toBe(true);
    const clear = (x, y) => y >= 16 && !inBox(x, y, 4, 38, 21) && !inBox(x, y, 40, 40, 32);
    expect(scoreWhere(result, clear)).toBeGreaterThan(scoreWhere(await plainResult(), clear) - 1.5);
  });

  test('a burnt-out sky does not spoil what lies beside it', async () => {
    const bright = mapped(scene, (value) => 1.6 * value);
    const clipped = mapped(crop(degraded(bright, psf, NOISE, 1), INNER), (value) => Math.min(value, 255));
    const [expected, result] = [crop(bright, INNER), await restored(method, clipped)];
    const unclipped = (x, y) => expected.values[y * SIDE + x] < 255;
    expect(clipped.values.filter((value) => value === 255).length).toBeGreaterThan((SIDE * SIDE) / 10);
    expect(scoreWhere(result, unclipped, expected)).toBeGreaterThan(
      scoreWhere(clipped.values, unclipped, expected) + gain / 2,
    );
  });

  test('other units and an offset give the same picture in those units', async () => {
    const [gained, offset] = [1e-4, 40_000];
    const small = await restored(
      method,
      mapped(blurred, (value) => gained * value),
    );
    expectClose(
      small.map((value) => value / gained),
      await plainResult(),
      0.01,
    );
    if (method === 'drnn') return;
    const raised = await restored(
      method,
      mapped(blurred, (value) => value + offset),
    );
    expect(
      score(
        raised.map((value) => value - offset),
        truth,
      ),
    ).toBeGreaterThan(score(await plainResult(), truth) - 0.5);
  });
});

test.each(['wiener', 'bd2n2'])('%s in tiles is as good as on the whole, and has no step at a seam', async (method) => {
  const sharp = crop(camera, { left: 60, top: 60, width: 400, height: 330 });
  const wide = degraded(sharp, psf, NOISE, 2);
  const [whole, tiled] = [await restored(method, wide), await restored(method, wide, {}, 320)];
  const [[, { kept: right }], [{ kept: below }]] = tilesOf(wide, kernelOf(psf), 320);
  expect(score(tiled, sharp)).toBeCloseTo(score(whole, sharp), 1);
  const difference = tiled.map((value, i) => value - whole[i]);
  const steps = [
    ...Array.from({ length: 330 }, (_, y) => difference[y * 400 + right.left] - difference[y * 400 + right.left - 1]),
    ...Array.from({ length: 400 }, (_, x) => difference[below.top * 400 + x] - difference[(below.top - 1) * 400 + x]),
  ];
  expect(Math.sqrt(dot(steps, steps) / steps.length)).toBeLessThan(NOISE / 8);
});

test("the straight edges of black regions are not taken for a JPEG's blocks", async () => {
  const boxed = mapped(blurred, (value, x, y) => (y < 10 || inBox(x, y, 30, 30, 20) ? 0 : value));
  const { noise } = (await imageProblem(boxed, { psf })).calibration.scene;
  expect(noise.sigma / NOISE).toBeLessThan(1.25);
});

test('a 255-pixel PSF is undone', async () => {
  const huge = { kind: 'measured', width: 255, height: 3, values: Array(765).fill(0) };
  Object.assign(huge.values, { 0: 0.1, 382: 0.8, 764: 0.1 });
  const strip = crop(camera, { left: 50, top: 150, width: 400, height: 24 });
  const ghosted = degraded(strip, huge, 1, 3);
  expect(score(await restored('bd2n2', ghosted, { psf: huge }), strip)).toBeGreaterThan(
    score(ghosted.values, strip) + 3,
  );
});

test('in linear light, blur that acted on the light is undone better', async () => {
  const light = (value) => 255 * ((value / 255 + 0.055) / 1.055) ** 2.4;
  const encoded = (value) => 255 * (1.055 * (value / 255) ** (1 / 2.4) - 0.055);
  // Above sRGB's straight foot, and reaching white, which a float picture is scaled by.
  const sharp = mapped(truth, (value, x, y) => (inBox(x, y, 0, 0, 30) ? 255 : 30 + 0.85 * value));
  const expected = mapped(degraded(mapped(sharp, light), psf, 0, 1), encoded);
  const photo = { ...sharp, values: await restored(null, sharp, { degrade: { noise: 0 }, linearLight: true }) };
  expectClose(photo.values, expected.values, 1e-3);
  const noisy = degraded(photo, { kind: 'gaussian', sigma: 1, size: 1 }, 0.5, 1);
  const [linear, plain] = [await restored('bd2n2', noisy, { linearLight: true }), await restored('bd2n2', noisy)];
  expect(score(linear, sharp)).toBeGreaterThan(score(plain, sharp) + 3);
});

test("blurring follows the paper's protocol, with white noise that is the same in tiles", async () => {
  const sharp = crop(camera, { left: 100, top: 90, width: 230, height: 150 });
  const settings = { degrade: { noise: 5 } };
  const result = await restored(null, sharp, settings);
  const { values: clean } = degraded(sharp, psf, 0, 1);
  const noise = result.map((value, i) => value - clean[i]);
  const covariance = (lag) => dot(noise.subarray(lag), noise) / noise.length;
  expect(Math.abs(mean(noise))).toBeLessThan(0.1);
  expect(Math.sqrt(covariance(0))).toBeCloseTo(5, 1);
  for (const lag of [1, 230]) expect(Math.abs(covariance(lag))).toBeLessThan(0.5);
  expectClose(await restored(null, sharp, settings, 144), result, 1e-5);
});

test.each([
  [16_384, 16_384, 255],
  [4000, 3000, 21],
  [16_384, 400, 3],
  [2305, 2304, 63],
])('tiles cover %i × %i once, away from their own edges, under a kernel of %i', (width, height, size) => {
  const tiles = tilesOf({ width, height }, { width: size, height: size }).flat();
  expect(tiles.reduce((area, { kept }) => area + kept.width * kept.height, 0)).toBe(width * height);
  for (const { region, kept } of tiles) {
    expect([region.width, region.height]).toEqual([tiles[0].region.width, tiles[0].region.height]);
    for (const [start, length, whole] of [
      ['left', 'width', width],
      ['top', 'height', height],
    ]) {
      const [before, after] = [
        kept[start] - region[start],
        region[start] + region[length] - kept[start] - kept[length],
      ];
      expect(region[length]).toBeLessThanOrEqual(2304);
      expect(before).toBeGreaterThanOrEqual(kept[start] === 0 ? 0 : size);
      expect(after).toBeGreaterThanOrEqual(kept[start] + kept[length] === whole ? 0 : size);
      expect(region[start] + region[length]).toBeLessThanOrEqual(whole);
    }
  }
});

test('the window on screen stays inside the frame, and holds the centre', () => {
  const frame = { width: 1000, height: 90 };
  expect(windowOf(frame, { x: 990, y: 0 }, 200)).toEqual({ left: 800, top: 0, width: 200, height: 90 });
  expect(windowOf(frame, { x: 410, y: 40 }, 200)).toEqual({ left: 300, top: 0, width: 200, height: 90 });
  expect(windowOf(frame, { x: 410, y: 40 }, 300)).toEqual({ left: 0, top: 0, ...frame });
});
