// Jordan and others, "Muon: an optimizer for hidden layers in neural networks", 2024.
// Each matrix moves along its momentum with every singular value brought near 1. The other parameters follow Adam.
import type { Arena } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import { matmul, plus } from '../operators/matmul.ts';
import { createAdam } from './adam.ts';
import type { Objective, Optimizer } from './optimizer.ts';
import { createScaleAdd, normalise, type ScaleAdd, type Span } from './vectors.ts';

/** A row-major matrix within the parameters. */
export interface MatrixSpan {
  start: number;
  rows: number;
  columns: number;
}

const MOMENTUM = 0.95;
/** Each iteration takes a singular value σ to aσ + bσ³ + cσ⁵. */
const NEWTON_SCHULZ = { a: 3.4445, b: -4.775, c: 2.0315, iterations: 5 };
const ADAM_RATE_SHARE = 0.15;

/** A step's rate is about the spectral norm of the change to each of `matrices`. */
export function createMuon(arena: Arena, objective: Objective, matrices: MatrixSpan[], others: Span[]): Optimizer {
  const { parameters, gradient } = objective;
  const adam = createAdam(arena, objective, others);
  const state = [...adam.state];
  const dispatches: Dispatch[] = [];
  const moves: ScaleAdd[] = [];

  // Matrices of one shape are taken together, since one alone has too few tiles to fill a large GPU.
  const shapeOf = ({ rows, columns }: MatrixSpan): string => `${rows} × ${columns}`;
  for (const shape of new Set(matrices.map(shapeOf))) {
    const alike = matrices.filter((matrix) => shapeOf(matrix) === shape);
    const [{ rows, columns }, count] = [alike[0], alike.length];
    const length = rows * columns;
    const [momenta, directions] = ['muon momenta', 'muon directions'].map((label) =>
      arena.storage(label, count * length),
    );
    const whole = (gain: number, keep: number) => createScaleAdd(arena, count * length).set(gain, keep);
    const { iterations, result } = orthogonalise(arena, directions, { rows, columns, count });
    state.push(momenta);
    dispatches.push(
      ...alike.map(({ start }, i) =>
        createScaleAdd(arena, length, start, i * length)
          .set(1, 0)
          .bind(gradient, directions),
      ),
      whole(1, MOMENTUM).bind(directions, momenta),
      // Nesterov's form.
      whole(MOMENTUM, 1).bind(momenta, directions),
      ...iterations,
    );
    for (const [i, { start }] of alike.entries()) {
      const move = createScaleAdd(arena, length, i * length, start);
      moves.push(move);
      dispatches.push(move.bind(result, parameters));
    }
  }

  return {
    state,
    step: async (job, index, rate) => {
      for (const move of moves) move.set(-rate, 1);
      await adam.step(job, index, ADAM_RATE_SHARE * rate);
      await job.run(dispatches);
    },
  };
}

/** X ← aX + (bA + cA²) X with A = XXᵀ, from X scaled so that no singular value exceeds 1. */
function orthogonalise(
  arena: Arena,
  input: GPUBuffer,
  { rows, columns, count }: { rows: number; columns: number; count: number },
): { iterations: Dispatch[]; result: GPUBuffer } {
  const { a, b, c } = NEWTON_SCHULZ;
  const [gram, factor] = ['muon gram', 'muon factor'].map((label) => arena.storage(label, count * rows * rows));
  const square = { rows, columns: rows, count };
  const iterations = normalise(arena, input, count, rows * columns);
  let [x, next] = [input, arena.storage('muon iterate', count * rows * columns)];
  for (let i = 0; i < NEWTON_SCHULZ.iterations; i++) {
    iterations.push(
      matmul(arena, { ...square, inner: columns, transposeB: true }, { a: x, b: x, c: gram }),
      matmul(arena, { ...square, inner: rows }, { a: gram, b: gram, c: factor }, plus(arena, c, b, gram)),
      matmul(arena, { rows, columns, inner: rows, count }, { a: factor, b: x, c: next }, plus(arena, 1, a, x)),
    );
    [x, next] = [next, x];
  }
  return { iterations, result: x };
}
