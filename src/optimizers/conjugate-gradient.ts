// Hestenes and Stiefel, "Methods of conjugate gradients for solving linear systems", 1952.
import source from '../../shaders/optimizers/conjugate-gradient.wgsl?raw';
import { solveLower } from '../core/cholesky.ts';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { download } from '../gpu/transfer.ts';

const MAX_SIZE = 2048;

/** A symmetric matrix that is known only by its action: `multiply` takes `direction` to `product`. */
export interface ImplicitMatrix {
  size: number;
  direction: GPUBuffer;
  product: GPUBuffer;
  multiply(job: Job): Promise<void>;
}

export interface DampedSystem {
  rightSide: Float32Array;
  damping: number;
  /** The Cholesky factor of a matrix close to the damped one. */
  preconditioner: Float64Array;
  iterations: number;
}

export type ConjugateGradient = (
  job: Job,
  system: DampedSystem,
) => Promise<{ solution: Float32Array; residual: Float32Array }>;

export function createConjugateGradient(arena: Arena, matrix: ImplicitMatrix): ConjugateGradient {
  const { gpu } = arena;
  const { size, direction, product } = matrix;
  if (size > MAX_SIZE) throw new Error(`Conjugate gradients takes at most ${MAX_SIZE} unknowns, not ${size}.`);
  const system = arena.uniform('cg system', packUniform([size], [0]));
  const whitening = arena.storage('cg whitening', size * size);
  const state = arena.storage('cg state', 1 + 2 * size);
  const [start, iterate] = [true, false].map((START) =>
    gpu.bind(
      { label: 'conjugate gradient', sources: [source], constants: { START, MAX_SIZE } },
      { system, whitening, product, direction, state },
      1,
      4 * size * size,
    ),
  );

  return async (job, { rightSide, damping, preconditioner, iterations }) => {
    const initial = new Float32Array(1 + 2 * size);
    initial.set(rightSide, 1 + size);
    gpu.write(state, initial);
    gpu.write(system, packUniform([size], [damping]));
    gpu.write(whitening, inverseOfLower(preconditioner, size));
    await job.run([start]);
    for (let i = 0; i < iterations; i++) {
      await matrix.multiply(job);
      await job.run([iterate]);
    }
    const final = await download(gpu, state, initial.length);
    return { solution: final.subarray(1, 1 + size), residual: final.subarray(1 + size) };
  };
}

function inverseOfLower(lower: Float64Array, size: number): Float32Array {
  const inverse = new Float32Array(size * size);
  for (let j = 0; j < size; j++) {
    const unit = new Float64Array(size);
    unit[j] = 1;
    const column = solveLower(lower, unit);
    for (let i = j; i < size; i++) inverse[i * size + j] = column[i];
  }
  return inverse;
}
