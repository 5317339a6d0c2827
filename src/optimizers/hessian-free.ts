// Martens, "Deep learning via Hessian-free optimization", 2010, for a least-squares loss.
import { cholesky } from '../core/cholesky.ts';
import { dot } from '../core/statistics.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createConjugateGradient, type ImplicitMatrix } from './conjugate-gradient.ts';

/** A loss ½‖r‖². Its matrix is the Gauss-Newton JᵀJ, and all derivatives are taken where `loss` was last called. */
export interface LeastSquares extends ImplicitMatrix {
  loss(job: Job, parameters: Float32Array): Promise<number>;
  gradient(job: Job): Promise<Float32Array>;
  /** Rows of `size` values, whose outer products add up to a rough estimate of JᵀJ. Each seed gives other rows. */
  sketch(job: Job, seed: number): Promise<Float32Array>;
}

export interface HessianFreeOptions {
  steps: number;
  cgIterations: number;
  sketchesPerStep: number;
  /** In multiples of the loss. It keeps little data from steering the directions that it barely sees. */
  leastDamping: number;
  /** In multiples of the loss too. */
  firstDamping?: number;
  /** Whether the parameter at this place keeps its value. */
  isFixed?(index: number): boolean;
  /** Puts other data under the loss, before each step. */
  resample?(step: number): void | Promise<void>;
}

export interface HessianFreeStep {
  step: number;
  parameters: Float32Array;
  loss: number;
}

const NOT_FINITE = 'Training met values that are not finite.';
const STEP_LENGTHS = [1, 0.5, 0.25, 0.1];
/** How much of the old curvature estimate each step keeps. */
const SKETCH_MEMORY = 0.5;
/** On new data, a loss this many times that of the step before is no accident of the batch. */
const DIVERGED = { timesBefore: 10, damping: 10, mostInARow: 3 };

/**
 * Yields the start and then every step. A step that would raise the loss on its data is dropped. One that blows up
 * only later, on other data or in its derivatives, is taken back, and the next is damped more.
 */
export async function* hessianFree(
  job: Job,
  arena: Arena,
  problem: LeastSquares,
  start: Float32Array,
  { steps, cgIterations, sketchesPerStep, leastDamping, firstDamping = 3, isFixed, resample }: HessianFreeOptions,
): AsyncGenerator<HessianFreeStep> {
  const solve = createConjugateGradient(arena, problem);
  const curvature = new Float64Array(problem.size ** 2);
  let parameters = start;
  let loss = await problem.loss(job, parameters);
  let damping = Math.max(firstDamping, leastDamping) * loss;
  yield { step: 0, parameters, loss };

  let lastGood = start;
  let failures = 0;
  const rollBack = async (): Promise<void> => {
    parameters = lastGood;
    loss = await problem.loss(job, parameters);
    damping *= DIVERGED.damping;
  };

  for (let step = 1; step <= steps; step++) {
    if (resample) {
      await resample(step);
      const before = loss;
      loss = await problem.loss(job, parameters);
      if (!(loss <= DIVERGED.timesBefore * before)) {
        // The new data may just be harder.
        if (loss <= DIVERGED.timesBefore * (await problem.loss(job, lastGood))) await problem.loss(job, parameters);
        else await rollBack();
      }
    }
    const gradient = await problem.gradient(job);
    const kept = step === 1 || failures > 0 ? 0 : SKETCH_MEMORY;
    for (let i = 0; i < curvature.length; i++) curvature[i] = kept && kept * curvature[i];
    for (let i = 0; i < sketchesPerStep; i++) {
      const rows = await problem.sketch(job, step * sketchesPerStep + i);
      addOuterProducts(curvature, problem.size, rows, (1 - kept) / sketchesPerStep);
    }
    const preconditioner = dampedFactor(curvature, problem.size, damping, isFixed);
    if (!preconditioner || !Number.isFinite(loss + dot(gradient, gradient))) {
      if (++failures > DIVERGED.mostInARow) throw new Error(NOT_FINITE);
      await rollBack();
      if (Number.isFinite(loss)) yield { step, parameters, loss };
      continue;
    }
    [lastGood, failures] = [parameters, 0];
    const rightSide = gradient.map((value) => -value);
    const { solution, residual } = await solve(job, { rightSide, damping, preconditioner, iterations: cgIterations });

    // The quadratic model along δ, from what CG already knows: (JᵀJ + γI) δ = −g − r.
    const slope = dot(gradient, solution);
    const bend = -slope - dot(residual, solution) - damping * dot(solution, solution);
    let agreement = 0;
    let moved = false;
    for (const length of STEP_LENGTHS) {
      const trial = parameters.map((value, i) => value + length * solution[i]);
      const trialLoss = await problem.loss(job, trial);
      if (!(trialLoss < loss)) continue;
      if (length === 1) agreement = (trialLoss - loss) / (slope + bend / 2);
      [parameters, loss, moved] = [trial, trialLoss, true];
      break;
    }
    if (!moved) await problem.loss(job, parameters);

    // Levenberg-Marquardt: trust the model more where it foretold the fall in loss.
    if (agreement > 0.6) damping /= 3;
    else if (agreement < 0.25) damping *= moved ? 2 : 10;
    damping = Math.max(damping, leastDamping * loss);
    yield { step, parameters, loss };
  }
  if (!Number.isFinite(loss)) throw new Error(NOT_FINITE);
}

/** Fills the lower triangle, which is all that `cholesky` reads. */
function addOuterProducts(matrix: Float64Array, size: number, rows: Float32Array, weight: number): void {
  for (let start = 0; start < rows.length; start += size) {
    for (let i = 0; i < size; i++) {
      const scaled = weight * rows[start + i];
      for (let j = 0; j <= i; j++) matrix[i * size + j] += scaled * rows[start + j];
    }
  }
}

function dampedFactor(
  curvature: Float64Array,
  size: number,
  damping: number,
  isFixed?: (index: number) => boolean,
): Float64Array | null {
  const damped = curvature.slice();
  // The sketch misses some directions; a share of its own diagonal keeps CG from rushing into them.
  for (let i = 0; i < size; i++) damped[i * size + i] += damping + 1e-5 * curvature[i * size + i] + 1e-30;
  // CG never moves along what its preconditioner calls infinitely stiff.
  for (let i = 0; i < size; i++) if (isFixed?.(i)) damped[i * size + i] = 1e100;
  return cholesky(damped, size);
}
