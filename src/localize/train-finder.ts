// BD²N² for one movie: trained on frames that are simulated from its calibration, against their sources on the fine grid.
import { LET_TERMS, PARAMETERS_PER_LAYER } from '../core/model.ts';
import { kernelOf } from '../core/psf.ts';
import type { Scene } from '../core/scene.ts';
import { clamp, sum } from '../core/statistics.ts';
import { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { learnedLayers } from '../methods/unrolled/layers.ts';
import { createObjective } from '../methods/unrolled/objective.ts';
import { averaged, bestStart } from '../methods/unrolled/train.ts';
import { createFineBlur } from '../operators/fine-blur.ts';
import { gridFor, gridLength, toGrid } from '../operators/grid.ts';
import { hessianFree } from '../optimizers/hessian-free.ts';
import { trainingPairs } from '../simulate/training-pairs.ts';
import { type Finder, opticsFor } from './finder.ts';
import shipped from './finder-start.json' with { type: 'json' };
import type { SpotModel } from './spot-model.ts';

export interface FinderTraining {
  /** Thresholds are in units of a typical spot's brightness over its width², in which movies are much alike. */
  start: Float32Array;
  steps: number;
  /** New ones for each step. */
  frames: number;
  /** In multiples of the loss. */
  leastDamping: number;
  seed: number;
  onProgress?(done: number, total: number): void;
}

/** A few steps are enough from the network that scripts/finder-start.ts trained at length on a typical movie. */
const TUNING = { start: Float32Array.from(shipped.flat()), steps: 4, frames: 5, leastDamping: 0.1 };
/** τ decides the result and is slow to learn from afar, so the best of these multiples is taken first. */
const START_SCALES = [0.25, 0.5, 1, 2, 4];
/** Sources to each width². In sparser frames a step would see too few. */
const LEAST_CROWDING = 0.02;

export async function trainFinder(
  job: Job,
  model: SpotModel,
  options: Pick<FinderTraining, 'seed' | 'onProgress'>,
): Promise<Finder> {
  const parameters = await trainedParameters(job, model, { ...TUNING, ...options });
  const layers = learnedLayers({ scene: 'spikes', noise: model.noise, parameters, scale: unitOf(model) });
  return { optics: opticsFor(model), activation: 'let', layers };
}

export function trainedParameters(job: Job, model: SpotModel, training: FinderTraining): Promise<Float32Array> {
  return Arena.during(job.gpu, async (arena) => {
    const { start, steps, frames, leastDamping, seed, onProgress } = training;
    const [optics, scene, unit] = [opticsFor(model), sceneOf(model), unitOf(model)];
    const side = 8 * Math.round(clamp(3.6 * optics.width, 3, 8));
    const camera = gridFor({ width: side, height: side }, frames, kernelOf(scene.psf));
    const blur = createFineBlur(arena, camera, optics);
    const [observed, truth] = [camera, blur.grid].map((grid) => arena.storage('training frames', gridLength(grid)));
    const resample = (batch: number): void => {
      const pairs = trainingPairs(scene, { frames, seed, batch, side, fine: optics });
      job.gpu.write(observed, toGrid(camera, pairs.observed, 1 / unit));
      job.gpu.write(truth, toGrid(blur.grid, pairs.truth, 1 / unit));
    };
    const network = { scene: 'spikes', noise: model.noise, parameters: start, scale: 1 } as const;
    const objective = createObjective(arena, blur, { observed, truth }, network);

    resample(0);
    const scaled = START_SCALES.map((scale) =>
      start.map((value, i) => value + (i % PARAMETERS_PER_LAYER === LET_TERMS ? Math.log(scale) : 0)),
    );
    let parameters = await bestStart(job, objective, scaled, start);
    const plan = { steps, cgIterations: 3, sketchesPerStep: 2, leastDamping, firstDamping: 0.5, resample };
    for await (const result of averaged(hessianFree(job, arena, objective, parameters, plan), 0.7 * steps)) {
      parameters = result.parameters;
      onProgress?.(result.step, steps);
    }
    return parameters;
  });
}

function unitOf(model: SpotModel): number {
  return sceneOf(model).sources.brightness * Math.exp(-2 * model.width.mean);
}

/** The mixture of brightness becomes one distribution with its mean and variance. */
function sceneOf({ width, noise, brightness, density }: SpotModel): Scene {
  const centre = sum(brightness.map(({ share, mean }) => share * mean));
  const variance = sum(brightness.map(({ share, mean, deviation }) => share * (deviation ** 2 + (mean - centre) ** 2)));
  const sigma = Math.exp(width.mean);
  return {
    psf: { kind: 'gaussian', sigma },
    noise,
    sources: {
      density: Math.max(density, LEAST_CROWDING / sigma ** 2),
      brightness: Math.exp(centre),
      spread: Math.sqrt(variance),
      onGrid: false,
    },
  };
}
