import { expect, test } from 'vitest';
import { createMuon } from '../../src/optimizers/muon.ts';
import { dot, gramOfRows, times, transposed } from '../oracles/algebra.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';
import { rowsOf } from '../support/layout.ts';

const host = useGpu();
/** Two alike, which are taken together, a tall one and one whose gradient is zero. */
const MATRICES = [
  { start: 0, rows: 12, columns: 44 },
  { start: 528, rows: 20, columns: 8 },
  { start: 688, rows: 12, columns: 44 },
  { start: 1216, rows: 4, columns: 4 },
];
const OTHERS = { start: 1280, length: 8 };
const LENGTH = 1288;

function newtonSchulz(values, columns) {
  const norm = Math.sqrt(dot(values, values)) || 1;
  let x = rowsOf(
    Float64Array.from(values, (value) => value / norm),
    columns,
  );
  const product = (a, b) => a.map((row) => times(transposed(b), row));
  for (let i = 0; i < 5; i++) {
    const gram = gramOfRows(x);
    const cubic = product(gram, x);
    const quintic = product(gram, cubic);
    x = x.map((row, r) => row.map((value, c) => 3.4445 * value - 4.775 * cubic[r][c] + 2.0315 * quintic[r][c]));
  }
  return x.flatMap((row) => [...row]);
}

test('matrices follow orthogonalised Nesterov momentum, and the other parameters Adam', async () => {
  const { gpu, arena, job } = host;
  const objective = { parameters: arena.storage('p', LENGTH), gradient: arena.storage('g', LENGTH), evaluate: [] };
  const muon = createMuon(arena, objective, MATRICES, [OTHERS]);
  const [theta, momentum] = [new Float64Array(OTHERS.start), new Float64Array(LENGTH)];
  for (const [index, rate] of [0.1, 0.3, 0.02].entries()) {
    const g = randomValues(LENGTH, index).map((value, i) => value * (i < 528 ? 1000 : 1));
    gpu.write(objective.gradient, g.fill(0, 1216, 1232));
    await muon.step(job, index, rate);
    for (const [i, value] of g.entries()) momentum[i] = 0.95 * momentum[i] + value;
    const ahead = momentum.map((value, i) => g[i] + 0.95 * value);
    for (const { start, rows, columns } of MATRICES) {
      for (const [i, value] of newtonSchulz(ahead.subarray(start, start + rows * columns), columns).entries())
        theta[start + i] -= rate * value;
    }
    const actual = await host.read(objective.parameters);
    expectClose(actual.subarray(0, OTHERS.start), theta, 1e-4, `step ${index}`);
    // Adam's first step is its rate, against the gradient's sign.
    if (index === 0)
      expectClose(
        actual.subarray(OTHERS.start),
        g.subarray(OTHERS.start).map((value) => -0.015 * Math.sign(value)),
        1e-3,
      );
  }
  expect(muon.state.length).toBe(2 + 3);
});
