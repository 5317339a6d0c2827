// BD²N², section 2.2: start from FISTA and learn every layer's activation, step and momentum.
import { type Bd2n2Model, countLayers } from '../../core/model.ts';
import { kernelNorm, kernelOf, psfWidth } from '../../core/psf.ts';
import type { FramePairs, Scene } from '../../core/scene.ts';
import { dot, sum } from '../../core/statistics.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { createBlur } from '../../operators/blur.ts';
import { gridFor, gridLength, toGrid } from '../../operators/grid.ts';
import { type HessianFreeStep, hessianFree, type LeastSquares } from '../../optimizers/hessian-free.ts';
import { parametersLike, proximalLayers } from './layers.ts';
import { createObjective } from './objective.ts';

export const BD2N2_STEPS = 24;
/** The fewer the sources, the more of the loss is a few unlucky ones, which must not be learnt by heart. */
const DAMPING = { timesSources: 700, most: 10, onFreshData: 0.2 };
const NEWEST_SHARE = 0.3;
/**
 * Beside the error of placing a molecule, a faint floor of noise costs nothing in squares, yet adds up to much light.
 * Aiming below zero in empty pixels charges for it, as an ℓ1 term would. The aim is this times brightness / σ².
 */
const EMPTY_TARGET = 0.008;
const CG_ITERATIONS = 5;
const SKETCHES_PER_STEP = 2;
/**
 * λ in deviations of Hᵀ(noise), and τ / ν. A few layers cannot wait for FISTA's momentum to build up, so the
 * start is bolder, though still stable: (stride − 1)(1 + 2 momentum) < 1.
 */
const START = { lambda: 2.5, tauRatio: 6, stride: 1.3, momentum: 0.9 };
/** τ decides the result and is slow to learn from afar, so the best of these multiples of λ is taken first. */
const START_SCALES = [1, 2, 4, 8, 16, 64];

export function untrainedBd2n2({ psf, noise, sources }: Scene, layers: number, seed: number): Bd2n2Model {
  const model = { method: 'bd2n2', scene: 'spikes', psf, noise, scale: noise.sigma } as const;
  return {
    ...model,
    parameters: startingParameters(model, layers, 1),
    training: { sources, optimizer: 'hessian-free', seed, steps: 0, plannedSteps: BD2N2_STEPS, frames: 0, loss: null },
  };
}

/**
 * Yields the model after each of the planned steps that it has yet to take. With `freshPairs` each step sees new
 * frames of the same shape.
 */
export async function* trainBd2n2(
  job: Job,
  arena: Arena,
  start: Bd2n2Model,
  pairs: FramePairs,
  freshPairs?: (step: number) => FramePairs,
): AsyncGenerator<Bd2n2Model> {
  const kernel = kernelOf(start.psf);
  const grid = gridFor(pairs, pairs.frames, kernel);
  const layers = countLayers(start);
  const buffers = {
    observed: arena.storage('observed', gridLength(grid)),
    truth: arena.storage('truth', gridLength(grid)),
  };
  const { sources } = start.training;
  const empty = sources ? emptyTarget({ psf: start.psf, sources }) : 0;
  const load = ({ observed, truth }: FramePairs): void => {
    const targets = truth.map((value) => value || empty);
    job.gpu.write(buffers.observed, toGrid(grid, observed, 1 / start.scale));
    job.gpu.write(buffers.truth, toGrid(grid, targets, 1 / start.scale));
  };
  load(pairs);
  const objective = createObjective(arena, createBlur(arena, grid, kernel), buffers, { ...start, scale: 1 });

  const { steps: taken, plannedSteps } = start.training;
  const first =
    taken > 0
      ? start.parameters
      : await bestStart(
          job,
          objective,
          START_SCALES.map((scale) => startingParameters(start, layers, scale)),
          start.parameters,
        );
  const descent = hessianFree(job, arena, objective, first, {
    steps: plannedSteps - taken,
    cgIterations: CG_ITERATIONS,
    sketchesPerStep: SKETCHES_PER_STEP,
    leastDamping: freshPairs
      ? DAMPING.onFreshData
      : Math.min(DAMPING.most, DAMPING.timesSources / effectiveSources(pairs.truth)),
    resample: freshPairs && ((step) => load(freshPairs(taken + step))),
  });
  for await (const { step: since, parameters, loss } of freshPairs
    ? averaged(descent, plannedSteps / 2 - taken)
    : descent) {
    if (since === 0 && taken > 0) continue;
    const step = taken + since;
    const frames = pairs.frames * (freshPairs ? step + 1 : 1);
    const meanSquaredError = (2 * loss * start.scale ** 2) / pairs.truth.length;
    yield {
      ...start,
      parameters,
      training: { ...start.training, steps: step, frames, loss: meanSquaredError },
    };
  }
}

/** What BD²N² aims for where there is no source. */
export function emptyTarget({ psf, sources }: Pick<Scene, 'psf' | 'sources'>): number {
  return sources.onGrid ? 0 : (-EMPTY_TARGET * sources.brightness) / Math.max(1, psfWidth(psf)) ** 2;
}

/** After step `from`, a running average evens out the luck of the last few batches. */
export async function* averaged(
  descent: AsyncIterable<HessianFreeStep>,
  from: number,
): AsyncGenerator<HessianFreeStep> {
  let average: Float32Array = new Float32Array();
  for await (const { step, parameters, loss } of descent) {
    average =
      step > Math.max(0, from) ? average.map((old, i) => old + NEWEST_SHARE * (parameters[i] - old)) : parameters;
    yield { step, parameters: average, loss };
  }
}

/** The candidate with the lowest loss, or `fallback` if none has a finite one. */
export async function bestStart(
  job: Job,
  objective: LeastSquares,
  candidates: Float32Array[],
  fallback: Float32Array,
): Promise<Float32Array> {
  let best = { parameters: fallback, loss: Number.POSITIVE_INFINITY };
  for (const parameters of candidates) {
    const loss = await objective.loss(job, parameters);
    if (loss < best.loss) best = { parameters, loss };
  }
  return best.parameters;
}

/** How many equally bright pixels would share the loss as these do. */
function effectiveSources(truth: Float32Array): number {
  const squares = Float64Array.from(truth, (value) => value * value);
  return sum(squares) ** 2 / dot(squares, squares) || 1;
}

function startingParameters({ psf }: Pick<Bd2n2Model, 'psf'>, layers: number, scale: number): Float32Array {
  const kernel = kernelOf(psf);
  const lambda = scale * START.lambda * kernelNorm(kernel);
  const fista = proximalLayers({ method: 'fista', scene: 'spikes', lambda, iterations: layers }, kernel);
  const bolder = fista.map((layer) => ({
    ...layer,
    step: START.stride * layer.step,
    momentum: Math.max(layer.momentum, START.momentum),
  }));
  return parametersLike(bolder, START.tauRatio);
}
