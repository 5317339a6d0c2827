import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openAsset } from '../../src/cli/assets.ts';
import { Cancelled } from '../../src/core/errors.ts';
import { kernelOf } from '../../src/core/psf.ts';
import { seededRandom } from '../../src/core/random.ts';
import { readAnyPsfModelFile } from '../../src/formats/model-file.ts';
import { Job } from '../../src/gpu/job.ts';
import { ANY_PSF_DRNN_PATH, adaptDrnn, checkDrnnTakes, patchFor, stageFor } from '../../src/methods/drnn/adapt.ts';
import { joinSkip, splitSkip } from '../../src/methods/drnn/skip.ts';
import { halfSquaredError, times } from '../oracles/algebra.ts';
import { network } from '../oracles/drnn.ts';
import { centralPixels, correctedRestoration, linearStageOf } from '../oracles/linear-stage.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomDrnnLayers, randomPsf, randomValues } from '../support/inputs.ts';
import { rowsOf } from '../support/layout.ts';

const host = useGpu();
const targetOf = (psf, sigma) => ({ psf, noise: { sigma, gain: 0 }, scale: 255 });
const gaussian = (sigma) => ({ kind: 'gaussian', sigma });
const POINT = { kind: 'measured', width: 1, height: 1, values: [1] };
const TINY_TRUNK = { method: 'drnn', origin: '', layers: randomDrnnLayers([49, 10, 7, 9]) };

test.each([
  ['an oblong kernel', randomPsf(5, 3), 5, 9, 9],
  ['an even kernel and a wider patch', randomPsf(2, 4), 1, 11, 7],
  ['an even patch', randomPsf(3, 3), 20, 8, 6],
  ['a smooth kernel and next to no noise', gaussian(1.5), 0.03, 13, 9],
])('the linear stage for %s agrees with its definition', async (_, psf, sigma, patch, window) => {
  const { filters, level } = await stageFor(host.job, targetOf(psf, sigma), patch, window);
  const expected = linearStageOf(kernelOf(psf), sigma / 255, patch, window);
  expectClose(
    filters.values,
    expected.filters.flatMap((row) => [...row]),
    1e-4,
  );
  expect(level).toBeCloseTo(expected.level, 4);
});

test('the folded network is the linear restoration plus the scaled trunk', async () => {
  const psf = randomPsf(4, 5);
  const { layers } = await adaptDrnn(host.job, TINY_TRUNK, targetOf(psf, 5), { patch: 9 });
  const stage = linearStageOf(kernelOf(psf), 5 / 255, 9, 7);
  const blurred = randomValues(81, 1, 0, 1);
  expectClose(network(layers, blurred), correctedRestoration(stage, TINY_TRUNK.layers, blurred), 1e-5);
});

test('a skip can be split off again, and a plain network has none', () => {
  const layers = randomDrnnLayers([25, 30, 21, 9]);
  const skip = { rows: 9, columns: 25, values: randomValues(9 * 25, 1) };
  expect(splitSkip(joinSkip({ skip, layers }))).toEqual({ skip, layers });
  expect(splitSkip(layers)).toEqual({ skip: null, layers });
});

test.each([
  [POINT, 31],
  [randomPsf(21, 3), 31],
  [randomPsf(3, 22), 41],
  [randomPsf(31, 31), 41],
  [gaussian(4), 41],
  [{ kind: 'gaussian', sigma: 1, size: 101 }, 31],
  [{ kind: 'airy', numericalAperture: 1.4, wavelengthNm: 520, pixelSizeNm: 30 }, 41],
])('the patch meets equation 4 (case %#)', (psf, patch) => {
  expect(patchFor(psf, { usual: 31, block: 11 })).toBe(patch);
});

test('what DRNN cannot take is refused with the reason', () => {
  expect(() => checkDrnnTakes(randomPsf(33, 3))).toThrow(/up to 31 pixels across, and this one spans 33/);
  expect(() => checkDrnnTakes(gaussian(9))).toThrow(/up to 31 pixels/);
  expect(() => patchFor(randomPsf(9, 9), { usual: 31, block: 11, patch: 17 })).toThrow(/19 or more, not 17/);
  expect(() => patchFor(POINT, { usual: 31, block: 11, patch: 20 })).toThrow(/no common centre/);
});

test('adapting can be cancelled from the event loop', async () => {
  const control = new AbortController();
  const adapting = stageFor(new Job(host.gpu, control), targetOf(gaussian(4), 5), 41, 31);
  setTimeout(() => control.abort(), 5);
  await expect(adapting).rejects.toBeInstanceOf(Cancelled);
});

/** Edges and fine texture, and their blurred and noisy patch. */
function examplePatches(psf, sigma, patch) {
  const { width, values } = kernelOf(psf);
  const side = patch + width - 1;
  const random = seededRandom(3);
  return Array.from({ length: 6 }, (_, example) => {
    const clean = Float64Array.from({ length: side * side }, (_, i) => {
      const across = Math.cos(example) * ((i % side) - side / 2) + Math.sin(example) * (i / side - side / 2);
      return 0.5 + 0.3 * Math.tanh(across) + 0.01 * random.normal();
    });
    const offsets = centralPixels(side, width).map((pixel) => (clean.length >> 1) - pixel);
    const blurred = centralPixels(side, patch).map((pixel) =>
      offsets.reduce((sum, offset, i) => sum + values[i] * clean[pixel + offset], (sigma / 255) * random.normal()),
    );
    return { blurred, clean: centralPixels(side, 11).map((pixel) => clean[pixel]) };
  });
}

test.each([
  ['beats its linear stage on a random kernel', randomPsf(9, 9), 5, 0.7],
  ['beats its linear stage under heavy noise', gaussian(1), 40, 0.9],
  ['beats its linear stage on a wide Gaussian', gaussian(4), 0.1, 1],
  ['leaves a sharp and clean picture alone', POINT, 0.1, 1.1],
])('the shipped trunk %s', async (_, psf, sigma, mostShare) => {
  const trunk = await readAnyPsfModelFile(await openAsset(ANY_PSF_DRNN_PATH));
  const { layers } = await adaptDrnn(host.job, trunk, targetOf(psf, sigma));
  expect(layers.map(({ outputs }) => outputs)).toEqual([1024, 1024, 1024, 1024, 121]);
  const { inputs, weight } = layers[0];
  const linear = rowsOf(weight.subarray(0, 121 * inputs), inputs);
  const errors = { network: 0, linear: 0 };
  for (const { blurred, clean } of examplePatches(psf, sigma, Math.sqrt(inputs))) {
    errors.network += halfSquaredError(network(layers, blurred), clean);
    errors.linear += halfSquaredError(times(linear, blurred), clean);
  }
  expect(errors.network / errors.linear).toBeLessThan(mostShare);
});

const data = process.env.RESOLVENT_DATA;
test.skipIf(!data).each([
  [1, 2.665],
  [2, 2.61],
])("the paper's kernel %i has s = %d (set RESOLVENT_DATA to the data folder)", async (kernel, expected) => {
  const text = readFileSync(join(data, `deblur/kernels/paper_kernel${kernel}.csv`), 'utf8');
  const values = text
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  const psf = { kind: 'measured', width: Math.sqrt(values.length), height: Math.sqrt(values.length), values };
  expect((await stageFor(host.job, targetOf(psf, 5), 31, 31)).level).toBeCloseTo(expected, 3);
});
