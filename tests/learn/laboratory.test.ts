import { expect, test } from 'vitest';
import { rememberingLab } from '../../app/learn/remembering-lab.ts';
import { kernelOf } from '../../src/core/psf.ts';
import { fillNormals } from '../../src/core/random.ts';
import { dot, mean, sum } from '../../src/core/statistics.ts';
import { gridFor } from '../../src/operators/grid.ts';
import { blur, withoutMargin } from '../oracles/blur.ts';
import { linearExpansion, proximalGradient } from '../oracles/unrolled.ts';
import { expectClose } from '../support/close.ts';
import { separablePsf } from '../support/inputs.ts';
import { useLab } from './lab.ts';

const { host, lab } = useLab();
const spikes = [
  { x: 0, y: 3, brightness: 200 },
  { x: 8, y: 7, brightness: 120 },
];
const SETUP = { subject: { kind: 'spikes', side: 15, spikes }, psf: separablePsf(5, 3), noise: 2, seed: 3 };
const INPUTS = [-3, 0, 0.5, 2, 7, 40];

test('a trace holds every layer of the float64 solver, with its residual and its cost', async () => {
  const solver = { method: 'fista', iterations: 7, lambda: 0.8 };
  const { observed } = await lab.expose(SETUP);
  const kernel = kernelOf(SETUP.psf);
  const grid = gridFor(observed, 1, kernel);
  const [start, ...layers] = await lab.trace(SETUP, solver);
  expect(start.residual).toEqual(observed);
  expect(layers).toHaveLength(7);
  for (const [l, { u, x }] of proximalGradient(grid, kernel, Float64Array.from(observed.values), solver).entries()) {
    const residual = blur(grid, kernel, x).map((value, i) => observed.values[i] - value);
    expectClose(layers[l].estimate.values, withoutMargin(grid, x), 1e-5);
    expectClose(layers[l].input.values, withoutMargin(grid, u), 1e-5);
    expectClose(layers[l].residual.values, residual, 1e-4);
    expectClose([layers[l].misfit, layers[l].light], [dot(residual, residual) / 2, sum(x)], 1e-4);
  }
  expect(host.gpu.bytesInUse).toBe(0);
});

test('the trace of an image ends where its restoration does', async () => {
  const setup = { ...SETUP, subject: { kind: 'stripes', side: 20, period: 7 } };
  const solver = { method: 'ista', iterations: 4 };
  const [layers, restored] = [await lab.trace(setup, solver), await lab.restore(setup, solver)];
  expectClose(layers[0].estimate.values, (await lab.expose(setup)).observed.values, 1e-6);
  expectClose(layers[4].estimate.values, restored.estimate.values, 1e-5);
});

test('the activations are those of the papers', async () => {
  const curve = { threshold: 3, coefficients: [1, -0.4, 0.3, -2, 0.5] };
  const ista = { method: 'ista', iterations: 1 };
  expect(await lab.activate(SETUP, { ...ista, lambda: 1, stride: 2 }, 0, INPUTS)).toEqual(
    [0, 0, 0, 0, 5, 38].map((value) => expect.closeTo(value, 4)),
  );
  expectClose(
    await lab.activate(SETUP, { ...ista, curve }, 0, INPUTS),
    INPUTS.map((u) => linearExpansion(curve.coefficients, 3, u)),
    1e-5,
  );
  expect(await lab.dualPathway(1, INPUTS)).toEqual([-4, 0, 1, 3, 8, 41]);
});

test('a patch at the border is moved inside, and its block shows the spike', async () => {
  const subject = { kind: 'spikes', side: 20, spikes: [{ x: 6, y: 14, brightness: 200 }] };
  const setup = { subject, psf: { kind: 'gaussian', sigma: 1, size: 3 }, noise: 0, seed: 1 };
  const { stages, at } = await lab.inspect(setup, { method: 'drnn', network: 'spikes' }, { x: 0, y: 19 });
  expect(at).toEqual({ x: 5, y: 14 });
  const block = Array.from(stages.at(-1).values);
  expect(block.indexOf(Math.max(...block))).toBe(5);
  expect(block[5]).toBeGreaterThan(150);
});

test('the spectrum of white noise is its deviation, and that of stripes peaks at their frequency', async () => {
  const noise = await lab.spectrum({
    width: 96,
    height: 96,
    values: fillNormals(new Float32Array(96 * 96), 1).map((z) => 3 * z),
  });
  expect(mean(noise.amplitudes.slice(8, 80))).toBeCloseTo(3, 0.8);
  const { truth } = await lab.expose({ ...SETUP, subject: { kind: 'stripes', side: 32, period: 8 } });
  const { frequencies, amplitudes } = await lab.spectrum(truth);
  expect(frequencies[amplitudes.indexOf(Math.max(...amplitudes.slice(1)))]).toBe(1 / 8);
});

test('the seed alone decides the noise', async () => {
  const [first, other] = [await lab.expose(SETUP), await lab.expose({ ...SETUP, seed: 4 })];
  expect(other.blurred).toEqual(first.blurred);
  expect(other.observed).not.toEqual(first.observed);
  expect(await lab.expose({ ...SETUP, unseen: 'by the memory' })).toEqual(first);
});

test('answers are remembered up to a limit, and failures are not', async () => {
  const asked = [];
  const remembering = rememberingLab(async (_, [course]) => {
    asked.push(course);
    if (course === 'bad') throw new Error('No');
  });
  for (const course of ['a', 'b', 'a', 'c', 'a', 'b', 'bad', 'bad']) await remembering.train(course).catch(String);
  expect(asked).toEqual(['a', 'b', 'c', 'b', 'bad', 'bad']);
});
