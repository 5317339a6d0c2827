import { expect, test } from 'vitest';
import { kernelOf } from '../../src/core/psf.ts';
import { linearStart } from '../../src/methods/drnn/linear-start.ts';
import { gramOfRows, solve, times, transposed } from '../oracles/algebra.ts';
import { blurAdjoint, sourceShape } from '../oracles/blur.ts';
import { network, windowOf } from '../oracles/drnn.ts';
import { expectClose } from '../support/close.ts';
import { randomKernel, randomValues } from '../support/inputs.ts';

/** The block of (BᵀB + ρI)⁻¹Bᵀy: the Wiener estimate in its other form, over every source that lights the patch. */
function wienerBlock(kernel, noiseToSignal, { patch, block }, y) {
  const grid = { width: patch, height: patch, margin: Math.max(kernel.width, kernel.height) >> 1, frames: 1 };
  const adjoint = transposed(
    Array.from(y, (_, pixel) =>
      blurAdjoint(
        grid,
        kernel,
        y.map((_, i) => Number(i === pixel)),
      ),
    ),
  );
  const sources = solve(gramOfRows(adjoint, noiseToSignal), times(adjoint, y));
  const corner = grid.margin + (patch - block) / 2;
  return windowOf(sourceShape(grid), sources, corner, corner, block);
}

test.each([
  [3, 5, { patch: 7, block: 3, hidden: [20, 13, 13] }],
  [4, 2, { patch: 9, block: 5, hidden: [25] }],
  [6, 7, { patch: 5, block: 1, hidden: [30, 4] }],
  [3, 3, { patch: 6, block: 2, hidden: [9, 9] }],
])('for a %i × %i kernel, %o starts as the Wiener restoration', (width, height, shape) => {
  const kernel = randomKernel(width, height);
  const y = randomValues(shape.patch ** 2, 1);
  for (const noiseToSignal of [1e-3, 0.5]) {
    const layers = linearStart(kernel, noiseToSignal, shape, 1);
    expectClose(network(layers, y), wienerBlock(kernel, noiseToSignal, shape, y), 1e-6);
  }
});

test('a smooth PSF without noise still gives finite, tame filters', () => {
  const [{ weight }] = linearStart(
    kernelOf({ kind: 'gaussian', sigma: 3 }),
    0,
    { patch: 15, block: 3, hidden: [9] },
    1,
  );
  expect(Math.max(...weight.map(Math.abs))).toBeLessThan(1000);
});
