import { expect, test } from 'vitest';
import { sumRows, sumRuns } from '../../src/operators/sum-rows.ts';
import { transposed } from '../oracles/algebra.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';
import { rowsOf } from '../support/layout.ts';

const host = useGpu();

const columnSums = (rows) => transposed(rows).map((column) => column.reduce((sum, value) => sum + value));

function randomMatrices(blocks, rows, columns) {
  const values = randomValues(blocks * rows * columns, 1, -0.5, 1);
  const input = { buffer: host.arena.filled('matrices', values), blocks, rows, columns };
  return { input, matrices: rowsOf(rowsOf(values, columns), rows) };
}

test.each([
  [1, 1, 4],
  [3, 32, 8],
  [2, 33, 260],
  [3, 1025, 12],
  [1, 40_001, 4],
])('%i matrices of %i × %i sum to a row each', async (blocks, rows, columns) => {
  const { input, matrices } = randomMatrices(blocks, rows, columns);
  const { dispatches, sums } = sumRows(host.arena, input);
  await host.job.run(dispatches);
  expectClose(await host.read(sums.buffer), matrices.flatMap(columnSums), 1e-6);
});

test('runs stop at the end of their matrix, and fill only their part of a given buffer', async () => {
  const { input, matrices } = randomMatrices(2, 7, 8);
  const buffer = host.arena.storage('output', 192);
  const { dispatches, sums } = sumRuns(host.arena, input, 3, { buffer, offset: 256, size: 512 });
  await host.job.run(dispatches);
  const expected = new Float64Array(192);
  expected.set(
    matrices.flatMap((rows) => [0, 3, 6].flatMap((first) => columnSums(rows.slice(first, first + 3)))),
    64,
  );
  expect(sums.rows).toBe(3);
  expectClose(await host.read(buffer), expected, 2e-7);
});
