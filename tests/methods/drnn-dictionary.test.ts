import { expect, test } from 'vitest';
import { openAsset } from '../../src/cli/assets.ts';
import { mean } from '../../src/core/statistics.ts';
import { readAnyPsfModelFile } from '../../src/formats/model-file.ts';
import { ANY_PSF_DRNN_PATH, adaptDrnn, untrainedFor } from '../../src/methods/drnn/adapt.ts';
import { dictionaryOf } from '../../src/methods/drnn/dictionary.ts';
import { dot, numericalGradient } from '../oracles/algebra.ts';
import { network } from '../oracles/drnn.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomDrnnLayers } from '../support/inputs.ts';

const host = useGpu();
/** It moves three quarters of the light one pixel to the right. */
const TARGET = {
  psf: { kind: 'measured', width: 3, height: 1, values: [0, 1, 3] },
  noise: { sigma: 5, gain: 0 },
  scale: 255,
};
const unit = (values) => Float64Array.from(values, (value) => value / Math.sqrt(dot(values, values)));

test('each non-linear unit gets its atom, the atom blurred, and the pattern that float64 ascent finds', async () => {
  const layers = randomDrnnLayers([25, 22, 13, 8, 9]);
  const { patterns, atoms, blurredAtoms } = await dictionaryOf(host.job, untrainedFor(TARGET, layers));
  const atomOf = (j) => Float32Array.from({ length: 9 }, (_, i) => layers[3].weight[i * 8 + j]);
  const units = atoms.map(({ values }) =>
    [...layers[2].t.keys()].find((j) => atomOf(j).every((v, i) => v === values[i])),
  );
  expect(units.toSorted()).toEqual([0, 2, 3, 5, 6]);

  for (const [i, j] of units.entries()) {
    const blurred = new Float64Array(25);
    for (const [pixel, value] of atomOf(j).entries()) {
      const place = 6 + 5 * Math.floor(pixel / 3) + (pixel % 3);
      blurred[place] += 0.25 * value;
      blurred[place + 1] += 0.75 * value;
    }
    expectClose(blurredAtoms[i].values, blurred, 1e-6);

    const sumOf = (pattern) =>
      network(
        layers.slice(0, 3),
        pattern.map((value) => 0.45 + value),
      )[j];
    const atNorm = (direction) => direction.map((value) => (value * 10 * 5) / 255);
    let direction = new Float64Array(25);
    for (let step = 0; step < 8; step++) {
      const uphill = unit(numericalGradient(sumOf, atNorm(direction)));
      direction = unit(direction.map((value, k) => value + 0.5 * uphill[k]));
    }
    expectClose(patterns[i].values, atNorm(direction), 1e-4);
  }
});

test('a linear network has no dictionary', async () => {
  expect((await dictionaryOf(host.job, untrainedFor(TARGET, randomDrnnLayers([25, 9])))).atoms).toEqual([]);
});

test("the shipped trunk's patterns resemble its blurred atoms, as in the paper's Figure 4", async () => {
  const trunk = await readAnyPsfModelFile(await openAsset(ANY_PSF_DRNN_PATH));
  const model = await adaptDrnn(host.job, trunk, { ...TARGET, psf: { kind: 'shake', size: 15, seed: 1 } });
  const { patterns, atoms, blurredAtoms } = await dictionaryOf(host.job, model);
  expect([patterns.length, patterns[0].width, atoms[0].width, blurredAtoms[0].width]).toEqual([48, 31, 11, 31]);
  expect(mean(patterns.map(({ values }, i) => dot(unit(values), unit(blurredAtoms[i].values))))).toBeGreaterThan(0.6);
});
