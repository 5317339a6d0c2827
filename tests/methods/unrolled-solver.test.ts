import { describe, expect, test } from 'vitest';
import { kernelOf } from '../../src/core/psf.ts';
import { createRestorer } from '../../src/methods/restorer.ts';
import { learnedLayers, proximalLayers } from '../../src/methods/unrolled/layers.ts';
import { createUnrolledSolver } from '../../src/methods/unrolled/solver.ts';
import { createBlur } from '../../src/operators/blur.ts';
import { toGrid } from '../../src/operators/grid.ts';
import { bd2n2, proximalGradient } from '../oracles/unrolled.ts';
import { expectClose } from '../support/close.ts';
import { useGpu, withBothWorkgroupSizes } from '../support/gpu.ts';
import { randomBd2n2Parameters, randomPsf, randomValues, separablePsf } from '../support/inputs.ts';
import { pixelCount, rowsOf, sourcesToGrid } from '../support/layout.ts';

const host = useGpu();

const GRID = { width: 13, height: 9, margin: 1, frames: 3 };
const GRIDS = [
  GRID,
  { width: 1, height: 1, margin: 1, frames: 4 },
  { width: 2, height: 17, margin: 0, frames: 2 },
  { width: 531, height: 2, margin: 2, frames: 1 },
];
const parameters = randomBd2n2Parameters(5);

// Some of it is negative, as noise is once the background has gone.
const dataOn = (grid) => randomValues(pixelCount(grid), 1, -1.5, 3);

async function restored(grid, y, recipe) {
  const values = host.arena.filled('observed', toGrid(grid, y));
  const restorer = createRestorer(host.arena, grid, { values }, { scene: 'spikes', ...recipe });
  await restorer.run(host.job);
  return host.read(restorer.estimate);
}

async function solved(psf, layers, plan) {
  const { arena, job } = host;
  const observed = arena.filled('observed', toGrid(GRID, dataOn(GRID)));
  const blur = createBlur(arena, GRID, kernelOf(psf));
  const solver = createUnrolledSolver(arena, blur, { values: observed }, { scene: 'spikes', layers, ...plan });
  await solver.run(job);
  return solver;
}

function declareTests(psf) {
  const kernel = kernelOf(psf);
  const fista = { method: 'fista', psf, lambda: 0.1, iterations: 12 };
  const learned = { method: 'bd2n2', scene: 'spikes', psf, parameters, scale: 1 };

  test.each(['ista', 'fista'])('%s agrees with the oracle', async (method) => {
    for (const grid of GRIDS) {
      const [y, recipe] = [dataOn(grid), { ...fista, method }];
      const { x } = proximalGradient(grid, kernel, y, recipe).at(-1);
      expectClose(await restored(grid, y, recipe), sourcesToGrid(grid, x), 5e-6, JSON.stringify(grid));
    }
  });

  test('BD²N² agrees with the oracle', async () => {
    for (const grid of GRIDS) {
      const y = dataOn(grid);
      const { x } = bd2n2(grid, kernel, y, parameters).at(-1);
      expectClose(await restored(grid, y, learned), sourcesToGrid(grid, x), 1e-5, JSON.stringify(grid));
    }
  });

  test("the tape holds each layer's u, descent and change", async () => {
    const { tape } = await solved(psf, learnedLayers(learned), { activation: 'let', record: true });
    for (const [l, layer] of bd2n2(GRID, kernel, dataOn(GRID), parameters).entries()) {
      const recorded = await host.read(tape[l]);
      for (const [place, field] of ['u', 'descent', 'change'].entries()) {
        const values = recorded.filter((_, i) => (i >> 2) % 3 === place);
        expectClose(values, sourcesToGrid(GRID, layer[field]), 2e-5, `${field} of layer ${l}`);
      }
    }
  });

  test('a LET with c = (1, 0, 0, 0, 0) is a soft threshold of 0', async () => {
    const layers = proximalLayers({ ...fista, scene: 'spikes', lambda: 0, iterations: 6 }, kernel);
    const asLet = layers.map((layer) => ({
      ...layer,
      activations: [{ threshold: 0.7, coefficients: [1, 0, 0, 0, 0] }],
    }));
    const soft = await solved(psf, layers, { activation: 'soft-threshold' });
    const expansion = await solved(psf, asLet, { activation: 'let' });
    expectClose(await host.read(expansion.estimate), await host.read(soft.estimate), 1e-6);
  });

  test('a second run starts afresh and repeats the first', async () => {
    const solver = await solved(psf, learnedLayers(learned), { activation: 'let' });
    const first = await host.read(solver.estimate);
    await solver.run(host.job);
    expect(await host.read(solver.estimate)).toEqual(first);
  });

  test.each([fista, learned])("a frame's $method result does not depend on its batch, to the bit", async (recipe) => {
    const y = dataOn(GRID);
    const together = await restored(GRID, y, recipe);
    const alone = [];
    for (const frame of rowsOf(y, GRID.width * GRID.height)) {
      alone.push(...(await restored({ ...GRID, frames: 1 }, frame, recipe)));
    }
    expect([...together]).toEqual(alone);
  });

  test.each([1e-6, 3e4])('scaling the data and the model by %d scales the result', async (scale) => {
    const y = dataOn(GRID);
    const scaled = (values) => values.map((value) => scale * value);
    for (const recipe of [fista, learned]) {
      const result = await restored(GRID, scaled(y), { ...recipe, scale, lambda: scale * fista.lambda });
      expectClose(result, scaled(await restored(GRID, y, recipe)), 1e-5, recipe.method);
    }
  });
}

describe('a separable PSF', () => withBothWorkgroupSizes(host, () => declareTests(separablePsf(3, 2))));
describe('a PSF that is not separable', () => declareTests(randomPsf(4, 5)));

test('a PSF with negative lobes takes a shorter step', async () => {
  const psf = { kind: 'measured', width: 3, height: 2, values: [-1, 4, 2, 1, 3, -2] };
  const [y, recipe] = [dataOn(GRID), { method: 'fista', psf, lambda: 0.1, iterations: 12 }];
  const { x } = proximalGradient(GRID, kernelOf(psf), y, recipe).at(-1);
  expectClose(await restored(GRID, y, recipe), sourcesToGrid(GRID, x), 5e-6);
});
