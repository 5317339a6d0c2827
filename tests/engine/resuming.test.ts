import { expect, test, vi } from 'vitest';
import { LEARNED_METHODS } from '../../src/core/model.ts';
import { train, untrainedModel } from '../../src/engine/training.ts';
import { keepingBest } from '../../src/methods/drnn/training-loop.ts';
import { hessianFree } from '../../src/optimizers/hessian-free.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
const scene = {
  psf: { kind: 'gaussian', sigma: 1, size: 3 },
  noise: { sigma: 3, gain: 0 },
  sources: { density: 0.005, brightness: 200, spread: 0.2, onGrid: true },
};
const requestFor = (method) => ({ method, scene, seed: 1, layers: 3 });

async function history(method, options) {
  const models = [];
  await train(host.job, requestFor(method), { ...options, onProgress: (model) => void models.push(model) });
  return models;
}

test.each(LEARNED_METHODS)('%s goes on from a model that it reported, and ends about as well', async (method) => {
  const unbroken = await history(method, { steps: method === 'drnn' ? 200 : 6 });
  const half = unbroken.length >> 1;
  const resumed = await history(method, { from: unbroken[half] });
  const stepsOf = (models) => models.map(({ training }) => training.steps);
  expect(stepsOf(resumed)).toEqual(stepsOf(unbroken.slice(half + 1)));
  expect(resumed.at(-1).training.loss / unbroken.at(-1).training.loss).toBeLessThan(1.2);
  // BD²N²'s losses are each on that step's frames, so the two runs are compared step by step.
  expect(resumed[0].training.loss / unbroken[half + 1].training.loss).toBeLessThan(1.2);
  expect(resumed.at(-1).parameters ?? resumed.at(-1).layers).not.toEqual(
    unbroken[half].parameters ?? unbroken[half].layers,
  );
  expect(await train(host.job, requestFor(method), { from: unbroken.at(-1) })).toBe(unbroken.at(-1));
});

test('DRNN at a rate that blows it up goes back, cuts the rate, and still learns', async () => {
  const models = await history('drnn', { steps: 300, rate: 400 });
  expect(models[0].layers).toEqual(untrainedModel(requestFor('drnn')).layers);
  expect(models[0].training.rate).toBe(40);
  expect(models.at(-1).training.rate).toBeLessThan(0.1);
  expect(models.at(-1).training.loss).toBeLessThan(0.7 * models[0].training.loss);
  for (const { layers } of models) expect(layers.every(({ weight }) => weight.every(Number.isFinite))).toBe(true);
});

test.each([Number.NaN, 1e9])(
  'a DRNN whose weights reach %f is rolled back, however good its loss looks',
  async (norm) => {
    let steps = 0;
    const snapshot = { save: vi.fn(), restore: vi.fn() };
    const trainer = {
      step: async () => steps++,
      squaredNorm: async () => (steps ? norm : 1),
      heldOutLoss: async () => (steps ? 0.5 : 1),
      snapshot,
    };
    const { value } = await keepingBest(
      trainer,
      { layers: 'start', steps: 0, rate: 1 },
      { steps: 2, checkpoints: 2 },
    ).next();
    expect(value).toMatchObject({ layers: 'start', loss: 1, rate: 0.1 });
    expect([snapshot.save.mock.calls.length, snapshot.restore.mock.calls.length]).toEqual([1, 1]);
  },
);

/** ½‖x − 1‖², which `fault` spoils where it likes. */
async function descend(fault, steps = 8) {
  const { arena, gpu, job } = host;
  const [direction, product] = [arena.storage('direction', 4), arena.storage('product', 4)];
  let [at, batch] = [[], 0];
  const problem = {
    size: 4,
    direction,
    product,
    multiply: async () => gpu.overwrite(product, direction),
    sketch: async () => Float32Array.from({ length: 16 }, (_, i) => Number(i % 5 === 0)),
    async loss(_, parameters) {
      at = parameters;
      return 2 * (at[0] - 1) ** 2 * (fault(at[0], batch).loss ?? 1);
    },
    gradient: async () => at.map((value) => (value - 1) * (fault(at[0], batch).gradient ?? 1)),
  };
  const resample = (step) => {
    batch = step;
  };
  const options = { steps, cgIterations: 1, sketchesPerStep: 1, leastDamping: 0, firstDamping: 1, resample };
  const places = [];
  for await (const { parameters } of hessianFree(job, arena, problem, new Float32Array(4), options))
    places.push(parameters[0]);
  return places;
}

test.each([{ loss: Number.NaN }, { loss: 1e6 }, { gradient: Number.NaN }])(
  'a Hessian-free step that blows up on the next batch, with %o, is taken back',
  async (spoilt) => {
    const places = await descend((x, batch) => (batch === 2 && x > 0.3 ? spoilt : {}));
    expect(places[1]).toBeCloseTo(1 / 3);
    expect(places[2]).toBeLessThan(0.2);
    expect(places.at(-1)).toBeGreaterThan(0.9);
  },
);

test('a batch that is merely harder takes nothing back, and data that is never finite is an error', async () => {
  expect((await descend((_, batch) => (batch === 2 ? { loss: 1e3 } : {})))[2]).toBeGreaterThan(1 / 3);
  for (const steps of [2, 8]) await expect(descend(() => ({ loss: Number.NaN }), steps)).rejects.toThrow('not finite');
});
