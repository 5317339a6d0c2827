import { expect, test } from 'vitest';
import { matmul, plus } from '../../src/operators/matmul.ts';
import { times, transposed } from '../oracles/algebra.ts';
import { expectClose } from '../support/close.ts';
import { useGpu, withBothWorkgroupSizes } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';
import { paddedRows, rowsOf } from '../support/layout.ts';

const host = useGpu();

const TRANSPOSES = [
  { transposeA: false, transposeB: false },
  { transposeA: true, transposeB: false },
  { transposeA: false, transposeB: true },
  { transposeA: true, transposeB: true },
];

/** Gives the number of tiles that the product took. */
async function expectProductToAgree(product) {
  const { arena, job } = host;
  const { rows, columns, inner, transposeA, transposeB } = product;
  const a = rowsOf(randomValues(rows * inner, 1), inner);
  const b = rowsOf(randomValues(inner * columns, 2), columns);
  const columnsOfB = transposed(b);
  // NaNs follow each matrix, so that a read past its end spoils the product and a write there shows.
  const guarded = (label, values) => {
    const padded = new Float32Array(values.length + 1024).fill(Number.NaN);
    padded.set(values);
    return arena.filled(label, padded);
  };
  const operands = {
    a: guarded('a', paddedRows(transposeA ? transposed(a) : a)),
    b: guarded('b', paddedRows(transposeB ? columnsOfB : b)),
    c: guarded('c', new Float32Array(rows * columns).fill(1)),
  };
  const dispatch = matmul(arena, product, operands);
  await job.run([dispatch]);

  const expected = new Float64Array(rows * columns);
  for (const [i, row] of a.entries()) expected.set(times(columnsOfB, row), i * columns);
  const c = await host.read(operands.c);
  expectClose(c.subarray(0, expected.length), expected, 1e-6, JSON.stringify(product));
  expect(c.subarray(expected.length).every(Number.isNaN)).toBe(true);
  return dispatch.workgroups;
}

withBothWorkgroupSizes(host, () => {
  test.each(TRANSPOSES)('A B agrees with the oracle for %o', async (transposes) => {
    for (const [rows, columns, inner] of [
      [4, 4, 4],
      [132, 28, 20],
      [4, 36, 16],
      [64, 64, 32],
      [76, 140, 52],
    ]) {
      await expectProductToAgree({ rows, columns, inner, ...transposes });
    }
  });
});

test.each(TRANSPOSES.slice(1, 3))('several products at once, plus an addend, agree for %o', async (transposes) => {
  const { arena, job } = host;
  const [rows, columns, inner, count] = [68, 36, 20, 3];
  const matrices = (height, width, seed) =>
    Array.from({ length: count }, (_, i) => rowsOf(randomValues(height * width, seed + i), width));
  const [a, b, addend] = [matrices(rows, inner, 10), matrices(inner, columns, 20), matrices(rows, columns, 30)];
  const stored = (all, transpose) => arena.filled('m', paddedRows(all.flatMap((m) => (transpose ? transposed(m) : m))));
  const c = arena.storage('c', count * rows * columns);
  const operands = { a: stored(a, transposes.transposeA), b: stored(b, transposes.transposeB), c };
  const ending = plus(arena, 2, -3, stored(addend));
  await job.run([matmul(arena, { rows, columns, inner, count, ...transposes }, operands, ending)]);
  const expected = a.flatMap((matrix, m) =>
    matrix.flatMap((row, i) => [...times(transposed(b[m]), row)].map((value, j) => 2 * value - 3 * addend[m][i][j])),
  );
  expectClose(await host.read(c), expected, 1e-6);
});

test.each(TRANSPOSES)('a large product takes tiles of 128 × 128 on hardware, for %o', async (transposes) => {
  host.gpu.smallWorkgroups = false;
  expect(await expectProductToAgree({ rows: 1420, columns: 1484, inner: 20, ...transposes })).toBe(12 * 12);
});

test('a tall, narrow product takes tiles of 128 × 32 on hardware', async () => {
  host.gpu.smallWorkgroups = false;
  expect(await expectProductToAgree({ rows: 75_012, columns: 28, inner: 4, transposeB: true })).toBe(587);
});
