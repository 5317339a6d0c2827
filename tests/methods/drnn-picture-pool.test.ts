import { expect, test } from 'vitest';
import { kernelOf } from '../../src/core/psf.ts';
import { dot, mean } from '../../src/core/statistics.ts';
import { modelledTaps } from '../../src/methods/drnn/kernel-reach.ts';
import { roundUp } from '../../src/methods/drnn/network.ts';
import { createPicturePool, NO_BLUR } from '../../src/methods/drnn/picture-pool.ts';
import { centralPixels } from '../oracles/linear-stage.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomPsf, randomValues } from '../support/inputs.ts';
import { rowsOf } from '../support/layout.ts';

const host = useGpu();
const WINDOW = 11;

async function simulated(
  pool,
  use,
  { count = 200, size = WINDOW, taps = NO_BLUR, noise = 0, seed = 1, draw = 0 } = {},
) {
  const pitch = roundUp(size * size, 4);
  const patches = host.arena.storage('patches', count * pitch);
  pool.setDraw(draw);
  await host.job.run([pool.simulation(use, { count, size, taps, noise, seed }, patches)]);
  return rowsOf(await host.read(patches), pitch).map((row) => row.subarray(0, size * size));
}

/** Each pixel tells where it is: 1 + x + 32 y + 2048 · picture. */
const numbered = (width, height, picture) => ({
  width,
  height,
  values: Float32Array.from(
    { length: width * height },
    (_, i) => 1 + (i % width) + 32 * Math.floor(i / width) + 2048 * picture,
  ),
});

/** A window of a numbered picture, with its gain taken out. */
function located(window) {
  const gain = Math.min(Math.abs(window[1] - window[0]), Math.abs(window[WINDOW] - window[0]));
  const span =
    Math.abs(window[WINDOW * WINDOW - 1] - window[0]) + Math.abs(window[WINDOW - 1] - window[WINDOW * (WINDOW - 1)]);
  const exact = span / (64 * (WINDOW - 1));
  const places = Array.from(window, (value) => Math.round(value / exact) - 1);
  return { gain, places, turn: `${places[1] - places[0]} ${places[WINDOW] - places[0]}` };
}

test.each([7, 6])('patches of %i are the true convolution of their window, and blocks its centre', async (size) => {
  const window = size + 4;
  const pool = createPicturePool(host.arena, [{ width: 23, height: 40, values: randomValues(920, 1, 0, 1) }], window);
  const psf = randomPsf(5, 4);
  const { values } = kernelOf(psf);
  const windows = await simulated(pool, 'training', { size: window });
  const patches = await simulated(pool, 'training', { size, taps: modelledTaps(psf) });
  const blocks = await simulated(pool, 'training', { size: size - 4 });
  for (const [i, clean] of windows.entries()) {
    const expected = centralPixels(window, size).map((pixel) =>
      values.reduce(
        (sum, weight, k) => sum + weight * clean[pixel - (Math.floor(k / 5) - 2) * window - ((k % 5) - 2)],
        0,
      ),
    );
    expectClose(patches[i], expected, 1e-6);
    expect([...blocks[i]]).toEqual(centralPixels(window, size - 4).map((pixel) => clean[pixel]));
  }
});

test('with few pictures their feet are held out, and windows come from everywhere in all eight turns', async () => {
  const pictures = [numbered(12, 26, 0), numbered(5, 60, 1), numbered(13, 12, 2)];
  const pool = createPicturePool(host.arena, pictures, WINDOW);
  const [training, heldOut] = [await simulated(pool, 'training'), await simulated(pool, 'heldOut')].map((all) =>
    all.map(located),
  );
  const corners = (windows) => new Set(windows.map(({ places }) => Math.min(...places)));
  expect(corners(training)).toEqual(new Set([0, 1, 32, 33, ...[0, 1, 2, 32, 33, 34].map((place) => 4096 + place)]));
  expect(corners(heldOut)).toEqual(new Set([12, 13, 14, 15].flatMap((y) => [32 * y, 32 * y + 1])));
  expect(new Set(training.map(({ turn }) => turn)).size).toBe(8);
  const gains = training.map(({ gain }) => gain);
  expect([Math.min(...gains), Math.max(...gains)].map((gain) => gain.toFixed(1))).toEqual(['0.8', '1.2']);
  expect(heldOut.every(({ gain }) => gain === 1)).toBe(true);
});

test('with many pictures, whole ones are held out', async () => {
  const pool = createPicturePool(
    host.arena,
    Array.from({ length: 12 }, (_, i) => numbered(12, 12, i)),
    WINDOW,
  );
  const sources = async (use) => new Set((await simulated(pool, use)).map((window) => located(window).places[0] >> 11));
  expect(await sources('heldOut')).toEqual(new Set([5, 11]));
  expect(await sources('training')).toEqual(new Set([0, 1, 2, 3, 4, 6, 7, 8, 9, 10]));
});

test('noise is white and normal, repeats for one seed and draw, and is new with another', async () => {
  const pool = createPicturePool(host.arena, [{ width: 20, height: 40, values: new Float32Array(800) }], WINDOW);
  const noise = async (options) =>
    (await simulated(pool, 'training', { count: 400, noise: 2, ...options })).flatMap((row) => [...row]);
  const first = await noise({});
  expect(await noise({})).toEqual(first);
  const moment = (power) => mean(first.map((value) => (value / 2) ** power));
  expectClose([moment(1), moment(2), moment(4) / 3], [0, 1, 1], 0.04);
  for (const other of [
    first.slice(1),
    first.slice(WINDOW),
    first.slice(121),
    await noise({ seed: 2 }),
    await noise({ draw: 1 }),
  ])
    expect(Math.abs(dot(other, first) / dot(first, first))).toBeLessThan(0.02);
});

test('pictures too small to hold anything out are refused', () => {
  expect(() => createPicturePool(host.arena, [numbered(30, 20, 0)], WINDOW)).toThrow(/11 pixels wide and 26 high/);
});
