import { describe, expect, test } from 'vitest';
import { createObjective } from '../../src/methods/unrolled/objective.ts';
import { createBlur } from '../../src/operators/blur.ts';
import { toGrid } from '../../src/operators/grid.ts';
import {
  dot,
  finiteDifferences,
  gramOfRows,
  halfSquaredError,
  numericalGradient,
  times,
  transposed,
} from '../oracles/algebra.ts';
import { withoutMargin } from '../oracles/blur.ts';
import { bd2n2 } from '../oracles/unrolled.ts';
import { expectClose } from '../support/close.ts';
import { useGpu, withBothWorkgroupSizes } from '../support/gpu.ts';
import { randomBd2n2Parameters, randomKernel, randomValues, separableKernel } from '../support/inputs.ts';
import { pixelCount, rowsOf } from '../support/layout.ts';

const host = useGpu();

const KINDS = ['c₁', 'c₂', 'c₃', 'c₄', 'c₅', 'log τ', 'log η', 'β'];
const CASES = [
  { width: 13, height: 18, margin: 1, frames: 2, layers: 5 },
  // A lone pixel has to be bright for anything to pass the threshold.
  { width: 1, height: 1, margin: 1, frames: 9, layers: 4, peak: 12 },
  { width: 531, height: 2, margin: 0, frames: 1, layers: 3 },
];

/** The objective, already evaluated at `parameters`, beside the oracle's estimate as a function of them. */
async function problemOf(kernel, { layers, peak = 3, ...grid }) {
  const { gpu, arena, job } = host;
  const [y, truth] = [randomValues(pixelCount(grid), 1, -peak / 2, peak), randomValues(pixelCount(grid), 2, 0, 1)];
  const pairs = {
    observed: arena.filled('observed', toGrid(grid, y)),
    truth: arena.filled('truth', toGrid(grid, truth)),
  };
  const parameters = randomBd2n2Parameters(layers);
  const model = { scene: 'spikes', parameters, scale: 1 };
  const objective = createObjective(arena, createBlur(arena, grid, kernel), pairs, model);
  const estimateAt = (point) => withoutMargin(grid, bd2n2(grid, kernel, y, point).at(-1).x);
  return {
    objective,
    parameters,
    loss: await objective.loss(job, parameters),
    lossAt: (point) => halfSquaredError(estimateAt(point), truth),
    gaussNewton: () => gramOfRows(finiteDifferences(estimateAt, parameters)),
    async multiply(direction) {
      gpu.write(objective.direction, direction);
      await objective.multiply(job);
      return host.read(objective.product, objective.size);
    },
  };
}

/** The kinds differ in size, so each is held to its own. Most of the error is let.wgsl's floor of e⁻¹⁵ under q. */
function expectEachKindClose(actual, expected, tolerance) {
  const [actualKinds, expectedKinds] = [actual, expected].map((values) => transposed(rowsOf(values, KINDS.length)));
  for (const [k, kind] of KINDS.entries()) expectClose(actualKinds[k], expectedKinds[k], tolerance, kind);
}

function declareTests(kernel) {
  test.each(CASES)('the loss and its gradient agree with the oracle for %o', async (sizes) => {
    const { objective, parameters, loss, lossAt } = await problemOf(kernel, sizes);
    expectClose([loss], [lossAt(parameters)], 3e-6, 'loss');
    expectEachKindClose(await objective.gradient(host.job), numericalGradient(lossAt, parameters), 1e-4);
  });

  test.each(CASES)("JᵀJ v agrees with the oracle's Jacobian, and is symmetric, for %o", async (sizes) => {
    const { objective, gaussNewton, multiply } = await problemOf(kernel, sizes);
    const matrix = gaussNewton();
    const [v, w] = [3, 4].map((seed) => randomValues(objective.size, seed));
    const [av, aw] = [await multiply(v), await multiply(w)];
    expectEachKindClose(av, times(matrix, v), 1e-4);
    expectEachKindClose(aw, times(matrix, w), 1e-4);
    expect(Math.abs(dot(w, av) - dot(v, aw))).toBeLessThan(3e-6 * Math.sqrt(dot(v, av) * dot(w, aw)));
  });

  test('a single layer has a gradient too', async () => {
    const { objective, parameters, lossAt } = await problemOf(kernel, { ...CASES[0], layers: 1 });
    expectClose(await objective.gradient(host.job), numericalGradient(lossAt, parameters), 1e-5);
  });

  test('no pass leaves anything behind for the next', async () => {
    const { objective, parameters, loss, multiply } = await problemOf(kernel, CASES[0]);
    const gradient = await objective.gradient(host.job);
    await objective.loss(
      host.job,
      parameters.map((value) => 0.9 * value),
    );
    expect(await objective.loss(host.job, parameters)).toBe(loss);
    await multiply(parameters);
    await objective.sketch(host.job, 1);
    expect(await objective.gradient(host.job)).toEqual(gradient);
  });

  test('where a region is a whole frame, the mean of the sketches approaches JᵀJ', async () => {
    // Sixteen rows with the margin: one region a frame.
    const { objective, gaussNewton } = await problemOf(kernel, {
      width: 3,
      height: 14,
      margin: 1,
      frames: 24,
      layers: 3,
    });
    const sketches = 100;
    const rows = [];
    for (let seed = 0; seed < sketches; seed++)
      rows.push(...rowsOf(await objective.sketch(host.job, seed), objective.size));
    expect(rows).toHaveLength(24 * sketches);

    // As correlations, so that small entries count too. Their deviation is at most √(2 / 2400) = 0.03 for equal frames.
    const exact = gaussNewton();
    const normalised = (matrix, count) =>
      matrix.flatMap((row, i) =>
        [...row].map((value, j) => value / count / (Math.sqrt(exact[i][i] * exact[j][j]) || 1)),
      );
    expectClose(normalised(gramOfRows(transposed(rows)), sketches), normalised(exact, 1), 0.1);
  });
}

describe('a separable PSF', () => withBothWorkgroupSizes(host, () => declareTests(separableKernel(3, 2))));
describe('a PSF that is not separable', () => declareTests(randomKernel(4, 3)));
