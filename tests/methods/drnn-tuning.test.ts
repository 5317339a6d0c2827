import { expect, test, vi } from 'vitest';
import { openAsset } from '../../src/cli/assets.ts';
import { BUNDLED_PICTURES, readPictures } from '../../src/engine/pictures.ts';
import { encodeModel, readCheckpointFile } from '../../src/formats/model-file.ts';
import { adaptDrnn } from '../../src/methods/drnn/adapt.ts';
import { modelledTaps } from '../../src/methods/drnn/kernel-reach.ts';
import { createOnePsfLearner } from '../../src/methods/drnn/one-psf-learner.ts';
import { createPicturePool, NO_BLUR } from '../../src/methods/drnn/picture-pool.ts';
import { randomDrnn } from '../../src/methods/drnn/random-start.ts';
import { splitSkip } from '../../src/methods/drnn/skip.ts';
import { resumeDrnn, tuneDrnn } from '../../src/methods/drnn/train-on-pictures.ts';
import { trainTrunk } from '../../src/methods/drnn/train-trunk.ts';
import { keepingBest } from '../../src/methods/drnn/training-loop.ts';
import { planTraining } from '../../src/methods/drnn/training-plan.ts';
import { blobOf } from '../formats/blobs.ts';
import { dot, halfSquaredError } from '../oracles/algebra.ts';
import { network } from '../oracles/drnn.ts';
import { useGpu } from '../support/gpu.ts';
import { randomDrnnLayers, randomPsf, randomValues } from '../support/inputs.ts';
import { rowsOf } from '../support/layout.ts';

const host = useGpu();
const TARGET = { psf: randomPsf(3, 3), noise: { sigma: 8, gain: 0 }, scale: 255 };
const SHAPE = { patch: 7, block: 3, hidden: [32, 32] };
const TRUNK = { method: 'drnn', origin: '', layers: randomDrnnLayers([49, 10, 7, 9]) };

const { pictures } = await readPictures(await Promise.all(BUNDLED_PICTURES.slice(0, 2).map(openAsset)));

async function all(generator) {
  const items = [];
  for await (const item of generator) items.push(item);
  return items;
}

/** The mean squared error of the plain network, in float64, on the patches of one draw. */
async function oracleLoss(layers, pool, use, count) {
  const draw = async (size, taps, noise) => {
    const buffer = host.arena.storage('patches', count * (size * size + 3));
    pool.setDraw(0);
    await host.job.run([pool.simulation(use, { count, size, taps, noise, seed: 1 }, buffer)]);
    return rowsOf(await host.read(buffer), size * size + 3).map((row) => row.subarray(0, size * size));
  };
  const [patches, blocks] = [await draw(7, modelledTaps(TARGET.psf), 8 / 255), await draw(3, NO_BLUR, 0)];
  const total = patches.reduce((sum, patch, i) => sum + 2 * halfSquaredError(network(layers, patch), blocks[i]), 0);
  return (total * 255 ** 2) / (count * 9);
}

test.each([
  ['with a skip', () => adaptDrnn(host.job, TRUNK, TARGET)],
  ['without one', () => randomDrnn(host.job, TARGET, SHAPE, 1)],
])('the gradient is that of the folded network, %s', async (_, startOf) => {
  const { gpu, arena, job } = host;
  const [start, pool] = [await startOf(), createPicturePool(arena, pictures, 9)];
  const learner = await createOnePsfLearner(job, arena, { ...start, ...splitSkip(start.layers) }, pool, {
    rows: 64,
    seed: 1,
  });
  const origin = await host.read(learner.parameters);
  await learner.draw('training', 0);
  await job.run([...learner.prepare, ...learner.forward, ...learner.backward]);
  const gradient = await host.read(learner.gradient);
  const toHalfSum = (64 * 9) / 2 / learner.errorUnit ** 2;
  const lossAt = async (direction, step) => {
    gpu.write(
      learner.parameters,
      origin.map((value, i) => value + step * direction[i]),
    );
    await job.run(learner.prepare);
    return toHalfSum * (await oracleLoss(await learner.layers(), pool, 'training', 64));
  };
  // Along the first layer's gradient, and then along that of all the rest, each with its entries reweighted.
  const inFirst = (i) => i < learner.layout.layers[0].weight.length;
  for (const moves of [inFirst, (i) => !inFirst(i)]) {
    const direction = randomValues(origin.length, 1, 0, 1).map((weight, i) => (moves(i) ? weight * gradient[i] : 0));
    const step = 1e-3 / Math.sqrt(dot(direction, direction));
    const slope = ((await lossAt(direction, step)) - (await lossAt(direction, -step))) / (2 * step);
    expect(slope / dot(gradient, direction)).toBeCloseTo(1, 1.5);
  }
});

test.each([
  ['muon', 60],
  ['adam', 60],
  ['lbfgs', 12],
])('%s trains a random network, and reports the loss of the one that it yields', async (optimizer, steps) => {
  const start = await randomDrnn(host.job, TARGET, SHAPE, 1);
  const models = await all(tuneDrnn(host.job, host.arena, start, pictures, { optimizer, steps, batch: 1024, seed: 1 }));
  const { layers, training } = models.at(-1);
  expect(training).toMatchObject({ optimizer, steps, plannedSteps: steps, frames: 2, batch: 1024, sources: null });
  const pool = createPicturePool(host.arena, pictures, 9);
  const loss = await oracleLoss(layers, pool, 'heldOut', 1024);
  // A hardware adapter holds out more draws than this one.
  expect(training.loss / loss).toBeCloseTo(1, host.gpu.adapter.software ? 3 : 0.5);
  expect(loss / (await oracleLoss(start.layers, pool, 'heldOut', 1024))).toBeLessThan(0.1);
});

test('a run that only gets worse yields its start', async () => {
  const start = await adaptDrnn(host.job, TRUNK, TARGET);
  const options = { optimizer: 'adam', rate: 1e4, steps: 3, seed: 1 };
  const models = await all(tuneDrnn(host.job, host.arena, start, pictures, options));
  expect(models.map(({ layers, training }) => layers === start.layers && training.steps)).toEqual([1, 2, 3]);
});

test.each(['muon', 'adam'])('%s, resumed from a file, ends exactly as if it had not stopped', async (optimizer) => {
  const { job, arena } = host;
  const start = await adaptDrnn(job, TRUNK, TARGET);
  const files = [];
  const save = async ({ model, state }) => void files.push(blobOf('c', encodeModel(model, state)));
  const whole = await all(tuneDrnn(job, arena, start, pictures, { optimizer, steps: 10, batch: 64, seed: 3, save }));
  const checkpoint = await readCheckpointFile(files[1]);
  expect(whole.at(-1).training.loss).toBeLessThan(checkpoint.model.training.loss);
  expect((await all(resumeDrnn(job, arena, checkpoint, pictures))).at(-1)).toEqual(whole.at(-1));
  await expect(all(resumeDrnn(job, arena, checkpoint, pictures.slice(1)))).rejects.toThrow(/on 2 pictures/);
  await expect(all(resumeDrnn(job, arena, { ...checkpoint, state: [] }, pictures))).rejects.toThrow(/does not fit/);
});

test('a trunk that was trained on other kernels improves on the linear stage once it is adapted', async () => {
  const options = { shape: SHAPE, kernels: 64, optimizer: 'muon', steps: 250, batch: 512, seed: 1 };
  const { trunk } = (await all(trainTrunk(host.job, host.arena, pictures, options))).at(-1);
  const silent = trunk.layers.map((layer) => ({
    ...layer,
    weight: layer.weight.map(() => 0),
    bias: layer.bias.map(() => 0),
  }));
  const pool = createPicturePool(host.arena, pictures, 9);
  const lossOf = async (layers) =>
    oracleLoss((await adaptDrnn(host.job, { ...trunk, layers }, TARGET)).layers, pool, 'heldOut', 1024);
  expect((await lossOf(trunk.layers)) / (await lossOf(silent))).toBeLessThan(0.8);
});

test('on pairs it learns the camera that made them, and not the PSF that it was told of', async () => {
  const halved = pictures.map((picture) => ({ ...picture, observed: picture.values.map((value) => value / 2) }));
  const start = await randomDrnn(host.job, TARGET, SHAPE, 1);
  const options = { seed: 1, optimizer: 'muon', steps: 60, batch: 256 };
  const { layers } = (await all(tuneDrnn(host.job, host.arena, start, halved, options))).at(-1);
  for (const level of [0.2, 0.3])
    expect(network(layers, new Float64Array(49).fill(level))[4]).toBeCloseTo(2 * level, 1);
});

test('under a limit of time the schedule runs its whole course by the clock', async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const seen = [];
  const trainer = {
    step: async (_, progress) => void clock.mockReturnValue(250 * seen.push(progress)),
    heldOutLoss: async () => 1,
    squaredNorm: async () => 1,
    snapshot: { save() {} },
  };
  const budget = { steps: Number.POSITIVE_INFINITY, seconds: 2, checkpoints: 2 };
  const reports = await all(keepingBest(trainer, { layers: [], steps: 0 }, budget)).finally(() => clock.mockRestore());
  expect(seen).toEqual([0, 1, 2, 3, 4, 5, 6, 7].map((step) => step / 8));
  expect(reports.map(({ steps, plannedSteps }) => `${steps} of ${plannedSteps}`)).toEqual(['4 of 8', '8 of 8']);
});

test('by default a GPU gets 120 million patches, unless the pictures are too few for them', () => {
  const planFor = (pixels) => planTraining({ software: false }, { pixels, start: 'trained' }, {});
  expect(planFor(66e6)).toMatchObject({ optimizer: 'muon', batch: 8192, budget: { steps: 14_649, seconds: 270 } });
  expect(planFor(1e6)).toMatchObject({ batch: 1024, budget: { steps: 1954 } });
});
