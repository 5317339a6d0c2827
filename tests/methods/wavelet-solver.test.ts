import { describe, expect, test } from 'vitest';
import { kernelOf } from '../../src/core/psf.ts';
import { createRestorer } from '../../src/methods/restorer.ts';
import { learnedLayers } from '../../src/methods/unrolled/layers.ts';
import { createObjective } from '../../src/methods/unrolled/objective.ts';
import { createBlur } from '../../src/operators/blur.ts';
import { gridLength, toGrid } from '../../src/operators/grid.ts';
import { sumOfSquares } from '../../src/optimizers/sum-of-squares.ts';
import { dot, finiteDifferences, gramOfRows, halfSquaredError, numericalGradient, times } from '../oracles/algebra.ts';
import { blur, blurAdjoint, sourceShape, withoutMargin } from '../oracles/blur.ts';
import { believedResidual, shrinkDetails, signedExpansion, unrollImage } from '../oracles/wavelets.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomBd2n2Parameters, randomPsf, randomValues, separablePsf } from '../support/inputs.ts';
import { pixelCount, sourcesToGrid } from '../support/layout.ts';

const host = useGpu();

const GRID = { width: 9, height: 7, margin: 2, frames: 2 };
const GRIDS = [GRID, { width: 1, height: 1, margin: 2, frames: 1 }, { width: 14, height: 19, margin: 3, frames: 1 }];

/** With `holes`, some pixels are missing and some saturated. */
function imageOn(grid, holes = true) {
  const start = randomValues(pixelCount(sourceShape(grid)), 1, 0, 3);
  const y = withoutMargin(grid, start);
  const trust = y.map((_, i) => (holes ? [1, 1, 0, 1, -1, 1, 1][i % 7] : 1));
  const observation = {
    values: host.arena.filled('values', sourcesToGrid(grid, start)),
    trust: host.arena.filled('trust', toGrid(grid, trust)),
  };
  return { start, y, trust, observation };
}

async function restored(grid, { observation }, recipe) {
  const restorer = createRestorer(host.arena, grid, observation, { scene: 'image', ...recipe });
  // A second run shows whether anything is left of the first.
  await restorer.run(host.job);
  await restorer.run(host.job);
  return host.read(restorer.estimate);
}

/** The damped Hᵀ, which blur.test.ts checks, read off the GPU as a matrix. */
async function dampedAdjoint(grid, kernel, flat) {
  const { arena, gpu, job } = host;
  const { width, height, frames } = sourceShape(grid);
  const [input, output] = ['input', 'output'].map((label) => arena.storage(label, gridLength(grid)));
  const filter = createBlur(arena, grid, kernel).apply({ blur: 'adjoint', damping: { flat, slope: 0 } }, input, output);
  const pitch = gridLength(grid) / height / frames;
  const columns = [];
  for (let pixel = 0; pixel < pixelCount(grid); pixel++) {
    gpu.write(
      input,
      toGrid(
        grid,
        Float32Array.from({ length: pixelCount(grid) }, (_, i) => Number(i === pixel)),
      ),
    );
    await job.run(filter);
    columns.push((await host.read(output)).filter((_, i) => i % pitch < width));
  }
  return (residual) =>
    Float64Array.from(columns[0], (_, i) => columns.reduce((sum, column, j) => sum + column[i] * residual[j], 0));
}

async function bd2n2Oracle(grid, model, image) {
  const kernel = kernelOf(model.psf);
  const steps = [];
  for (const { damping } of learnedLayers(model)) steps.push(await dampedAdjoint(grid, kernel, damping));
  const units = learnedLayers({ ...model, parameters: model.parameters.map(() => 0) }).map(
    ({ activations }) => activations[0].threshold,
  );
  return (parameters) =>
    unrollImage(
      grid,
      kernel,
      image,
      steps.map((precondition, l) => {
        const row = (group) => Array.from(parameters.slice(32 * l + 8 * group, 32 * l + 8 * group + 8));
        const curves = [0, 1, 2, 3].map(row).map((own) => [own.slice(0, 5), units[l] * Math.exp(own[5])]);
        return {
          precondition,
          eta: Math.exp(row(0)[6]),
          beta: row(0)[7],
          psi: (u, group) => signedExpansion(...curves[group], u),
        };
      }),
    );
}

const modelFor = (psf) => ({
  method: 'bd2n2',
  scene: 'image',
  psf,
  noise: { sigma: 0.15, gain: 0 },
  scale: 3,
  parameters: randomBd2n2Parameters(3 * 4),
});

test('the frame is tight: without its details, an image is blurred by the smooth band twice', () => {
  const grid = { width: 9, height: 9, margin: 0, frames: 1 };
  const point = Array.from({ length: 81 }, (_, i) => Number(i === 40));
  const line = [0, 0, 1, 4, 6, 4, 1, 0, 0];
  expectClose(
    shrinkDetails(grid, point, () => 0),
    line.flatMap((a) => line.map((b) => (a * b) / 256)),
    1e-12,
  );
});

describe.each([
  ['a separable PSF', separablePsf(3, 2)],
  ['a PSF that is not separable', randomPsf(4, 5)],
])('%s', (_, psf) => {
  const kernel = kernelOf(psf);

  test('FISTA agrees with the oracle, with holes and saturated pixels', async () => {
    const t = [1];
    while (t.length <= 6) t.push(0.5 + Math.sqrt(0.25 + t.at(-1) ** 2));
    const psi = (u) => Math.sign(u) * Math.max(0, Math.abs(u) - 0.1);
    const layers = t.slice(1).map((next, k) => ({ eta: 1, psi, beta: (t[k] - 1) / next }));
    for (const grid of GRIDS) {
      const image = imageOn(grid);
      const result = await restored(grid, image, { method: 'fista', psf, lambda: 0.1, iterations: 6 });
      expectClose(result, sourcesToGrid(grid, unrollImage(grid, kernel, image, layers)), 1e-5, JSON.stringify(grid));
    }
  });

  test('BD²N² agrees with the oracle', async () => {
    const [model, image] = [modelFor(psf), imageOn(GRID)];
    const expected = (await bd2n2Oracle(GRID, model, image))(model.parameters);
    expectClose(await restored(GRID, image, model), sourcesToGrid(GRID, expected), 2e-5);
  });

  test("BD²N²'s loss, gradient and JᵀJ v agree with the oracle, also as a sum of two", async () => {
    const { arena, gpu, job } = host;
    const [model, image] = [modelFor(psf), imageOn(GRID, false)];
    const truth = randomValues(pixelCount(GRID), 2, 0, 3);
    const emphasis = randomValues(pixelCount(GRID), 4, 0.5, 2);
    const weighted = (values) => Float64Array.from(values, (value, i) => emphasis[i] * value);
    const pairs = {
      observed: image.observation.values,
      truth: arena.filled('truth', toGrid(GRID, truth)),
      emphasis: arena.filled('emphasis', toGrid(GRID, emphasis)),
    };
    const parts = [0, 1].map(() => createObjective(arena, createBlur(arena, GRID, kernel), pairs, model));
    const objective = sumOfSquares(arena, parts);
    const oracle = await bd2n2Oracle(GRID, model, image);
    const estimateAt = (point) => weighted(withoutMargin(GRID, oracle(point)));
    const lossAt = (point) => 2 * halfSquaredError(estimateAt(point), weighted(truth));

    expectClose([await objective.loss(job, model.parameters)], [lossAt(model.parameters)], 2e-5, 'loss');
    expectClose(await objective.gradient(job), numericalGradient(lossAt, model.parameters), 5e-5, 'gradient');
    const direction = randomValues(objective.size, 3);
    gpu.write(objective.direction, direction);
    await objective.multiply(job);
    const product = times(
      gramOfRows(finiteDifferences(estimateAt, model.parameters)),
      direction.map((value) => 2 * value),
    );
    expectClose(await host.read(objective.product, objective.size), product, 5e-5, 'JᵀJ v');
  });

  test('Wiener comes close to the minimum of its objective', async () => {
    const [grid, balance] = [GRIDS[2], 0.05];
    const { width, height } = sourceShape(grid);
    const image = imageOn(grid);
    const gradientAt = (x) => {
      const pull = blurAdjoint(grid, kernel, believedResidual(grid, kernel, x, image.y, image.trust));
      return pull.map((value, i) => {
        const neighbours = [
          i % width > 0 && i - 1,
          i % width < width - 1 && i + 1,
          i >= width && i - width,
          i < width * (height - 1) && i + width,
        ];
        return neighbours.reduce((sum, j) => (j === false ? sum : sum - balance * (x[i] - x[j])), value);
      });
    };
    const pitch = gridLength(grid) / height;
    const result = (await restored(grid, image, { method: 'wiener', psf, balance })).filter(
      (_, i) => i % pitch < width,
    );
    const [before, after] = [image.start, result].map(gradientAt).map((gradient) => Math.sqrt(dot(gradient, gradient)));
    expect(after / before).toBeLessThan(0.02);
  });

  test('Richardson-Lucy agrees with the oracle', async () => {
    const [image, pedestal] = [imageOn(GRID), 0.2];
    const wide = { ...sourceShape(GRID), margin: 0 };
    // It works on x + pedestal, and starts from Hᵀy.
    let x = blurAdjoint(wide, kernel, image.start).map((value) => value + pedestal);
    const seen = blurAdjoint(GRID, kernel, image.trust.map(Math.abs));
    for (let i = 0; i < 4; i++) {
      const misfits = blur(GRID, kernel, x).map((value, p) => {
        const misfit = (image.y[p] + pedestal) / value - 1;
        return image.trust[p] < 0 ? Math.max(0, misfit) : image.trust[p] * misfit;
      });
      const gathered = blurAdjoint(GRID, kernel, misfits);
      x = x.map((value, p) => value * (1 + gathered[p] / Math.max(seen[p], 0.1)));
    }
    const result = await restored(GRID, image, { method: 'richardson-lucy', psf, iterations: 4, pedestal });
    expectClose(
      result,
      sourcesToGrid(
        GRID,
        x.map((value) => value - pedestal),
      ),
      1e-5,
    );
  });
});
