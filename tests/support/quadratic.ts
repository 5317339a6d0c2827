import { matmul } from '../../src/operators/matmul.ts';
import { dot, gramOfRows, times } from '../oracles/algebra.ts';
import { randomValues } from './inputs.ts';
import { paddedRows, rowsOf } from './layout.ts';

/** ½ xᵀAx as an objective on the GPU, and in float64. A acts on each of x's four interleaved columns. */
export function quadratic({ arena, read }, size, ridge) {
  const matrix = gramOfRows(rowsOf(randomValues(size * size, 1), size), ridge);
  const start = randomValues(4 * size, 2);
  const [parameters, gradient] = [arena.filled('parameters', start), arena.storage('gradient', 4 * size)];
  const operands = { a: arena.filled('matrix', paddedRows(matrix)), b: parameters, c: gradient };
  const gradientAt = (x) => {
    const columns = [0, 1, 2, 3].map((column) =>
      times(
        matrix,
        x.filter((_, i) => i % 4 === column),
      ),
    );
    return Float64Array.from(x, (_, i) => columns[i % 4][i >> 2]);
  };
  const objective = {
    parameters,
    gradient,
    evaluate: [matmul(arena, { rows: size, columns: 4, inner: size }, operands)],
    loss: async () => dot(await read(parameters), await read(gradient)) / 2,
  };
  return { objective, start, gradientAt, lossAt: (x) => dot(x, gradientAt(x)) / 2 };
}
