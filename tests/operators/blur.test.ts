import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createBlur } from '../../src/operators/blur.ts';
import { gridLength, toGrid } from '../../src/operators/grid.ts';
import { dot } from '../oracles/algebra.ts';
import { blur, blurAdjoint, sourceShape } from '../oracles/blur.ts';
import { expectClose } from '../support/close.ts';
import { useGpu, withBothWorkgroupSizes } from '../support/gpu.ts';
import { randomKernel, randomValues, separableKernel } from '../support/inputs.ts';
import { pixelCount, sourcesToGrid } from '../support/layout.ts';

const host = useGpu();

const GRIDS = [
  { width: 1, height: 1, margin: 0, frames: 1 },
  { width: 1, height: 1, margin: 3, frames: 2 },
  { width: 2, height: 19, margin: 0, frames: 3 },
  { width: 13, height: 9, margin: 2, frames: 3 },
  { width: 16, height: 8, margin: 0, frames: 2 },
  { width: 7, height: 5, margin: 11, frames: 1 },
  // More quads in a row than a workgroup has threads.
  { width: 531, height: 3, margin: 1, frames: 2 },
];

async function applied(grid, kernel, mode, input) {
  const { arena, job } = host;
  // Whatever the blur fails to write shows.
  const output = arena.filled('output', new Float32Array(gridLength(grid)).fill(Number.NaN));
  await job.run(createBlur(arena, grid, kernel).apply(mode, arena.filled('input', input), output));
  return host.read(output);
}

/** H, Hᵀ and HᵀH against the oracle, margins and filler included, and ⟨Hx, y⟩ = ⟨x, Hᵀy⟩ without it. */
async function expectBlurToAgree(grid, kernel) {
  // The mean keeps a lone pixel from cancelling to nothing.
  const x = randomValues(pixelCount(sourceShape(grid)), 1, -0.5, 1.5);
  const y = randomValues(pixelCount(grid), 2, -0.5, 1.5);
  const [xs, ys] = [sourcesToGrid(grid, x), toGrid(grid, y)];
  const where = `${kernel.width} × ${kernel.height} on ${JSON.stringify(grid)}`;
  const forward = await applied(grid, kernel, 'forward', xs);
  const adjoint = await applied(grid, kernel, 'adjoint', ys);
  const gram = await applied(grid, kernel, 'gram', xs);
  const hx = blur(grid, kernel, x);
  expectClose(forward, toGrid(grid, hx), 1e-5, `H, ${where}`);
  expectClose(adjoint, sourcesToGrid(grid, blurAdjoint(grid, kernel, y)), 1e-5, `Hᵀ, ${where}`);
  expectClose(gram, sourcesToGrid(grid, blurAdjoint(grid, kernel, hx)), 1e-5, `HᵀH, ${where}`);
  expectClose([dot(forward, ys)], [dot(xs, adjoint)], 1e-5, `⟨Hx, y⟩, ${where}`);
}

function gramPasses(kernel) {
  const [input, output] = ['input', 'output'].map((label) => host.arena.storage(label, 4));
  return createBlur(host.arena, GRIDS[0], kernel).apply('gram', input, output).length;
}

function forRandomSizes(kernelOfSize, smallest, largest) {
  const between = (min, max) => fc.integer({ min, max });
  const grids = fc.record({
    width: between(1, 70),
    height: between(1, 26),
    margin: between(0, 5),
    frames: between(1, 3),
  });
  const side = between(smallest, largest);
  const property = fc.asyncProperty(grids, side, side, (grid, width, height) =>
    expectBlurToAgree(grid, kernelOfSize(width, height)),
  );
  return fc.assert(property, { seed: 7, numRuns: 25 });
}

test.each([
  ['odd', 3, [0, 1, 2, 3, 0]],
  ['even', 4, [1, 2, 3, 4, 0]],
])('a point of light shows an %s kernel unflipped, with its origin at floor(size / 2)', async (_, width, image) => {
  const grid = { width: 5, height: 1, margin: 0, frames: 1 };
  const kernel = { width, height: 1, values: Float64Array.of(1, 2, 3, 4).slice(0, width), factors: null };
  const point = [0, 0, 1, 0, 0];
  expect([...blur(grid, kernel, point)]).toEqual(image);
  expectClose(await applied(grid, kernel, 'forward', toGrid(grid, point)), toGrid(grid, image), 1e-5);
});

describe('a separable kernel in one pass', () => {
  withBothWorkgroupSizes(host, () => {
    test.each([
      [1, 1],
      [3, 2],
      [4, 5],
      [7, 3],
      [14, 5],
      [16, 17],
    ])('%i × %i agrees with the oracle', async (width, height) => {
      const kernel = separableKernel(width, height);
      expect(gramPasses(kernel)).toBe(1);
      for (const grid of GRIDS) await expectBlurToAgree(grid, kernel);
    });

    test('random sizes agree with the oracle', () => forRandomSizes(separableKernel, 1, 7));
  });
});

describe('any other kernel, by Fourier transforms', () => {
  test.each([
    [2, 2],
    [5, 3],
    [19, 19],
    [40, 7],
    [6, 64],
  ])('%i × %i agrees with the oracle', async (width, height) => {
    const kernel = randomKernel(width, height);
    for (const grid of GRIDS) await expectBlurToAgree(grid, kernel);
  });

  test('so do random sizes', () => forRandomSizes(randomKernel, 2, 12));

  test('so does a tall frame, which takes three stages a column', () =>
    expectBlurToAgree({ width: 3, height: 700, margin: 8, frames: 2 }, randomKernel(15, 16)));

  test('the largest kernel takes only two dozen passes for HᵀH', async () => {
    const kernel = randomKernel(255, 255);
    expect(gramPasses(kernel)).toBeLessThanOrEqual(24);
    await expectBlurToAgree({ width: 9, height: 5, margin: 127, frames: 1 }, kernel);
  });

  test('each frame can have its own kernel', async () => {
    const one = { width: 13, height: 9, margin: 3, frames: 1 };
    const grid = { ...one, frames: 2 };
    const kernels = [randomKernel(5, 3), randomKernel(4, 7)];
    const frames = [1, 2].map((seed) => randomValues(pixelCount(sourceShape(one)), seed));
    const input = host.arena.filled('input', sourcesToGrid(grid, [...frames[0], ...frames[1]]));
    const output = host.arena.storage('output', gridLength(grid));
    await host.job.run(createBlur(host.arena, grid, ...kernels).apply('forward', input, output));
    const expected = frames.flatMap((frame, i) => [...blur(one, kernels[i], frame)]);
    expectClose(await host.read(output), toGrid(grid, expected), 1e-5);
  });

  test.each([
    { flat: 0.3, slope: 0 },
    { flat: 0, slope: 0.2 },
  ])('damping %o undoes HᵀH + flat + slope ∇ᵀ∇', async (damping) => {
    // The sources lie well inside the frame, so that no border is felt.
    const grid = { width: 31, height: 26, margin: 0, frames: 2 };
    const kernel = randomKernel(4, 5);
    const x = randomValues(pixelCount(grid), 3).map((value, i) =>
      Math.abs((i % 31) - 15) < 8 && Math.abs((Math.floor(i / 31) % 26) - 13) < 6 ? value : 0,
    );
    const rough = blur(grid, { width: 3, height: 3, values: [0, -1, 0, -1, 4, -1, 0, -1, 0] }, x);
    const input = blurAdjoint(grid, kernel, blur(grid, kernel, x)).map(
      (gram, i) => (gram + damping.flat * x[i] + damping.slope * rough[i]) / (1 + damping.flat),
    );
    expectClose(await applied(grid, kernel, { blur: 'none', damping }, toGrid(grid, input)), toGrid(grid, x), 1e-5);
  });
});
