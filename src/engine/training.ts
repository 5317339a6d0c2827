import { countLayers, type LearnedMethod, type Model } from '../core/model.ts';
import type { FramePairs, Scene } from '../core/scene.ts';
import type { Settings } from '../core/settings.ts';
import { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { trainDrnn, untrainedDrnn } from '../methods/drnn/train.ts';
import { trainBd2n2, untrainedBd2n2 } from '../methods/unrolled/train.ts';
import { trainingPairs } from '../simulate/training-pairs.ts';

/** Everything that decides what training on simulated frames gives. */
export type TrainingRequest = { scene: Scene; seed: number } & (
  | { method: 'bd2n2'; layers: number }
  | { method: 'drnn' }
);

/** Raise this whenever the same request would train another model, so that cached ones are passed over. */
const TRAINER_VERSION = 1;
/** BD²N² takes new frames at each step. It scales to brighter sources by its form; DRNN has to be shown some. */
const DRAWS = { bd2n2: { frames: 16 }, drnn: { frames: 192, oddShare: 0.03 } };

export function requestFor(
  method: LearnedMethod,
  { calibration: { scene }, settings: { layers, seed } }: { calibration: { scene: Scene }; settings: Settings },
): TrainingRequest {
  return method === 'bd2n2' ? { method, scene, seed, layers } : { method, scene, seed };
}

/** The request that a model answers, if it was trained on simulated frames. */
export function requestOf(model: Model): TrainingRequest | undefined {
  const { sources, seed } = model.training;
  if (!sources) return undefined;
  const scene = { psf: model.psf, noise: model.noise, sources };
  if (model.method === 'drnn') return { method: 'drnn', scene, seed };
  return { method: 'bd2n2', scene, seed, layers: countLayers(model) };
}

export function requestKey(request: TrainingRequest): string {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify({ trainer: TRAINER_VERSION, ...request }, sorted);
}

/** Usable at once: BD²N² close to FISTA, and DRNN the best linear filter. */
export function untrainedModel(request: TrainingRequest, { pairs, steps, rate }: TrainingOptions = {}): Model {
  const { scene, seed } = request;
  const model = request.method === 'bd2n2' ? untrainedBd2n2(scene, request.layers, seed) : untrainedDrnn(scene, seed);
  if (steps) model.training.plannedSteps = steps;
  if (rate) model.training.rate = rate;
  if (pairs) model.training.sources = null;
  return model;
}

/** DRNN learns from batch 0, and BD²N² from the batch with its step's number. Fewer `frames` are the first of them. */
export function simulatedBatch({ method, scene, seed }: TrainingRequest, batch: number, frames?: number): FramePairs {
  return trainingPairs(scene, { ...DRAWS[method], ...(frames && { frames }), seed, batch });
}

export interface TrainingOptions {
  /** The user's own frames, in place of simulated ones. */
  pairs?: FramePairs;
  steps?: number;
  /** DRNN's peak learning rate. */
  rate?: number;
  /**
   * A model that `onProgress` was given for this request, to go on from. The optimizer's own memory starts anew, so
   * the result is about as good as that of an unbroken run, and not the same.
   */
  from?: Model;
  /** Training waits for it. */
  onProgress?(model: Model): unknown;
}

export function train(
  job: Job,
  request: TrainingRequest,
  { pairs, steps, rate, from, onProgress }: TrainingOptions = {},
): Promise<Model> {
  return Arena.during(job.gpu, async (arena) => {
    await job.checkpoint();
    const start = from ?? untrainedModel(request, { pairs, steps, rate });
    const simulate = (batch: number): FramePairs => simulatedBatch(request, batch);
    const data = pairs ?? simulate(0);
    const models =
      start.method === 'bd2n2'
        ? trainBd2n2(job, arena, start, data, pairs ? undefined : simulate)
        : trainDrnn(job, arena, start, data);
    let model = start;
    for await (model of models) {
      await onProgress?.(model);
      await job.checkpoint();
    }
    return model;
  });
}
