import { expect, test } from 'vitest';
import { createLbfgs } from '../../src/optimizers/lbfgs.ts';
import { dot, times } from '../oracles/algebra.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { quadratic } from '../support/quadratic.ts';

const host = useGpu();

/** BFGS's inverse Hessian as a dense matrix: H ← (I − ρsyᵀ) H (I − ρysᵀ) + ρssᵀ, from a multiple of I. */
function inverseHessian(pairs, scale, size) {
  let h = Array.from({ length: size }, (_, i) => Float64Array.from({ length: size }, (_, j) => (i === j ? scale : 0)));
  for (const { s, y } of pairs) {
    const [rho, hy] = [1 / dot(s, y), times(h, y)];
    const weight = rho + rho * rho * dot(y, hy);
    h = h.map((row, i) => row.map((value, j) => value - rho * (s[i] * hy[j] + hy[i] * s[j]) + weight * s[i] * s[j]));
  }
  return h;
}

test('its steps are those of dense BFGS', async () => {
  const { objective, start, gradientAt, lossAt } = quadratic(host, 8, 1);
  const lbfgs = createLbfgs(host.arena, objective, 2);
  const pairs = [];
  let x = Float64Array.from(start);
  for (let step = 0; step < 3; step++) {
    await lbfgs.step(host.job, step, 0.7);
    for (let iteration = 0; iteration < 2; iteration++) {
      const [g, last] = [gradientAt(x), pairs.at(-1)];
      const scale = last ? dot(last.s, last.y) / dot(last.y, last.y) : (0.05 * lossAt(x)) / dot(g, g);
      const s = times(inverseHessian(pairs, scale, x.length), g).map((value) => -0.7 * value);
      x = x.map((value, i) => value + s[i]);
      pairs.push({ s, y: gradientAt(s) });
    }
    expectClose(await host.read(objective.parameters), x, 1e-4, `step ${step}`);
  }
});

test('it goes on converging once old pairs are forgotten, and cuts a step that is too long', async () => {
  const { objective, start, lossAt } = quadratic(host, 32, 0.1);
  const lbfgs = createLbfgs(host.arena, objective, 1);
  let loss = lossAt(start);
  for (let step = 0; step < 40; step++) {
    await lbfgs.step(host.job, step, step % 10 === 5 ? 50 : 1);
    const reached = lossAt(await host.read(objective.parameters));
    expect(reached).toBeLessThan(loss);
    loss = reached;
  }
  expect(loss / lossAt(start)).toBeLessThan(1e-4);
});

test('a search that finds nothing leaves the parameters as they were', async () => {
  const { objective, start } = quadratic(host, 8, 1);
  await createLbfgs(host.arena, objective).step(host.job, 0, 1e30);
  expect(await host.read(objective.parameters)).toEqual(start);
});
