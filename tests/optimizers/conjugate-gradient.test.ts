import { expect, test } from 'vitest';
import { cholesky } from '../../src/core/cholesky.ts';
import { createConjugateGradient } from '../../src/optimizers/conjugate-gradient.ts';
import { gramOfRows, solve, times } from '../oracles/algebra.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';
import { rowsOf } from '../support/layout.ts';

const host = useGpu();
const DAMPING = 0.5;

/** A = RRᵀ for a random R of the given rank. Its products are made on the CPU, so that only the solver is tested. */
function randomSystem(size, rank) {
  const root = rowsOf(
    randomValues(size * rank, 1).map((value) => value / Math.sqrt(size / 8)),
    rank,
  );
  const [matrix, damped] = [gramOfRows(root), gramOfRows(root, DAMPING)];
  const [direction, product] = ['direction', 'product'].map((label) => host.arena.storage(label, size));
  const multiply = async () =>
    host.gpu.write(product, Float32Array.from(times(matrix, await host.read(direction, size))));
  const solver = createConjugateGradient(host.arena, { size, direction, product, multiply });
  const rightSide = randomValues(size, 2);
  const factorOf = (rows) => cholesky(Float64Array.from(rows.flatMap((row) => [...row])), size);
  const identity = damped.map((row, i) => row.map((_, j) => Number(i === j)));
  return {
    root,
    damped,
    rightSide,
    run: (iterations, near = identity, b = rightSide) =>
      solver(host.job, { rightSide: b, damping: DAMPING, preconditioner: factorOf(near), iterations }),
  };
}

test.each([1, 7, 64, 203])('%i unknowns reach the direct solution, and stay there', async (size) => {
  const { root, damped, rightSide, run } = randomSystem(size, size);
  const rough = gramOfRows(
    root.map((row) => row.slice(0, size >> 1)),
    1,
  );
  expectClose((await run(80, rough)).solution, solve(damped, rightSide), 3e-6);
});

test('three distinct eigenvalues take three iterations, which only conjugate directions achieve', async () => {
  const { damped, rightSide, run } = randomSystem(70, 2);
  expectClose((await run(3)).solution, solve(damped, rightSide), 1e-5);
});

test('an exact preconditioner takes one iteration, at the largest size that training asks for', async () => {
  const { damped, rightSide, run } = randomSystem(512, 64);
  expectClose((await run(1, damped)).solution, solve(damped, rightSide), 5e-6);
});

test('the residual of an unfinished solve is b − (A + γI) x, whatever was solved before', async () => {
  const { damped, rightSide, run } = randomSystem(70, 70);
  await run(3, damped, randomValues(70, 3));
  const { solution, residual } = await run(2);
  expectClose(
    residual,
    times(damped, solution).map((value, i) => rightSide[i] - value),
    3e-6,
  );
});

test('a right side of zero gives zero, not NaN', async () => {
  const { damped, run } = randomSystem(7, 7);
  expect((await run(3, damped, new Float32Array(7))).solution).toEqual(new Float32Array(7));
});

test('more unknowns than the workgroup holds are refused', () => {
  expect(() => createConjugateGradient(host.arena, { size: 2049 })).toThrow('at most 2048 unknowns');
});
