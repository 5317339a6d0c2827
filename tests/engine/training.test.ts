import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LEARNED_METHODS } from '../../src/core/model.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { dot, sum } from '../../src/core/statistics.ts';
import { Dataset } from '../../src/engine/dataset.ts';
import { readPairs } from '../../src/engine/pairs.ts';
import { tunedRecipe } from '../../src/engine/problem.ts';
import { restoreStack } from '../../src/engine/restore-stack.ts';
import { MOVIE_SAMPLES, sampleModelPath } from '../../src/engine/samples.ts';
import { requestFor, requestKey, requestOf, train, untrainedModel } from '../../src/engine/training.ts';
import { readModelFile } from '../../src/formats/model-file.ts';
import { Job } from '../../src/gpu/job.ts';
import { PAPER_SPIKES, simulatedSource, simulatePairs } from '../../src/simulate/movies.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';

const device = useGpu();
// Lopsided, so that a flipped kernel anywhere between the simulator and the networks would show.
const psf = { kind: 'measured', width: 3, height: 3, values: [1, 3, 2, 2, 6, 4, 0.5, 1.5, 1] };
const spec = { ...PAPER_SPIKES, width: 45, height: 38, frames: 16, count: 10, noise: 3, psf, seed: 8 };
const problemOf = (movie, settings) =>
  new Dataset(simulatedSource('movie', movie, 'observed')).problem({ ...DEFAULT_SETTINGS, ...settings });

async function restored(problem, recipe, first, count) {
  const batches = [];
  for await (const batch of restoreStack(new Job(device.gpu), { problem, recipe }, { first, count })) {
    batches.push(batch);
  }
  return new Float32Array(await new Blob(batches).arrayBuffer());
}

async function decibels(problem, recipe, movie = spec, first = 8, count = 8) {
  const { truth } = simulatePairs(movie, first, count);
  const error = (await restored(problem, recipe, first, count)).map((value, i) => value - truth[i]);
  return 10 * Math.log10(dot(truth, truth) / dot(error, error));
}

test('BD²N² trained on pairs beats FISTA on other frames, and its loss never rises', async () => {
  const problem = await problemOf(spec, { psf, layers: 10 });
  const pairs = await readPairs(problem, simulatedSource('truth', spec, 'truth'), { first: 0, count: 8 }, 'bd2n2');
  const losses = [];
  const model = await train(new Job(device.gpu), requestFor('bd2n2', problem), {
    pairs,
    steps: 10,
    onProgress: ({ training }) => losses.push(training.loss),
  });
  expect(losses).toHaveLength(11);
  expect(losses).toEqual(losses.toSorted((a, b) => b - a));
  expect(model.training).toMatchObject({ sources: null, steps: 10, frames: 8 });
  expect(await decibels(problem, model)).toBeGreaterThan((await decibels(problem, tunedRecipe('fista', problem))) + 4);
});

test('DRNN trained on simulated frames leaves its linear start behind', async () => {
  const problem = await problemOf(spec, { psf });
  const request = requestFor('drnn', problem);
  const linear = await decibels(problem, untrainedModel(request));
  expect(linear).toBeGreaterThan(2);
  expect(await decibels(problem, await train(new Job(device.gpu), request, { steps: 300 }))).toBeGreaterThan(
    linear + 5,
  );
});

test.each(LEARNED_METHODS)('training %s repeats with its seed, and frees its memory', async (method) => {
  const run = async (seed) => {
    const model = await train(
      new Job(device.gpu),
      requestFor(method, await problemOf(spec, { psf, layers: 2, seed })),
      { steps: method === 'drnn' ? 10 : 1 },
    );
    return model.parameters ?? model.layers[1].weight;
  };
  const first = await run(1);
  expect(await run(1)).toEqual(first);
  expect(await run(2)).not.toEqual(first);
  expect(device.gpu.bytesInUse).toBe(0);
});

test('a frame comes out the same in any batch', async () => {
  const long = { ...spec, frames: 250 };
  const problem = await problemOf(long, { psf, iterations: 3 });
  const recipe = tunedRecipe('fista', problem);
  const all = await restored(problem, recipe, 0, 250);
  expect(all).toHaveLength(250 * 45 * 38);
  for (const frame of [0, 84, 249])
    expect(all.subarray(frame * 1710, (frame + 1) * 1710)).toEqual(await restored(problem, recipe, frame, 1));
  expect(sum(all)).toBeGreaterThan(0);
  expect(device.gpu.bytesInUse).toBe(0);
});

test.each([
  ['spikes', 'bd2n2', 6],
  ['spikes', 'drnn', 2],
  ['storm', 'bd2n2', 0.2],
  ['storm', 'drnn', 1],
])("the %s sample's bundled %s is the one it asks for, and beats FISTA by %f dB", async (id, method, gain) => {
  const { spec: movie, settings } = MOVIE_SAMPLES[id];
  const problem = await problemOf(movie, settings);
  const model = await readModelFile(new File([readFileSync(`public/${sampleModelPath(id, method)}`)], 'model'));
  expect(requestKey(requestOf(model)), 'run `npm run sample-models`').toBe(requestKey(requestFor(method, problem)));
  expect(model.training.steps).toBe(untrainedModel(requestOf(model)).training.plannedSteps);
  const fista = await decibels(problem, tunedRecipe('fista', problem), movie, 0, 4);
  expect(await decibels(problem, model, movie, 0, 4)).toBeGreaterThan(fista + gain);
});

test('point sources in tiles come out as in whole frames, under a background that varies', async () => {
  const problem = await problemOf(
    { ...MOVIE_SAMPLES.storm.spec, width: 230, height: 170, frames: 3, count: 300 },
    { iterations: 10 },
  );
  const recipe = tunedRecipe('fista', problem);
  const bands = [];
  for await (const band of restoreStack(
    new Job(device.gpu),
    { problem, recipe, tileSide: 160 },
    { first: 1, count: 2 },
  ))
    bands.push(band);
  expect(bands.length).toBeGreaterThan(2);
  expectClose(new Float32Array(await new Blob(bands).arrayBuffer()), await restored(problem, recipe, 1, 2), 1e-3);
});
