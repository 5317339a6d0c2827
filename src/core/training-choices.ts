// What the user decides of a run of training, beside the settings.
import * as v from 'valibot';
import { LEARNED_METHODS, type LearnedMethod } from './model.ts';
import type { SceneKind } from './scene.ts';
import { positive, wholeNumber } from './schemas.ts';

const TRAINING_DATA = ['simulated', 'pairs', 'movie', 'pictures'] as const;
/** For an image, `simulated` is the bundled pictures under its blur and `pictures` the user's. */
export type TrainingData = (typeof TRAINING_DATA)[number];

export const MAX_STEPS: Record<LearnedMethod, number> = { bd2n2: 1000, drnn: 1_000_000 };

export interface TrainingChoices {
  method: LearnedMethod;
  data: TrainingData;
  /** Null takes the usual number. */
  steps: number | null;
  /** DRNN's peak learning rate. Null takes the usual one. */
  rate: number | null;
}

export const TrainingChoicesSchema = v.strictObject({
  method: v.picklist(LEARNED_METHODS),
  data: v.picklist(TRAINING_DATA),
  steps: v.nullable(wholeNumber(1, MAX_STEPS.drnn)),
  rate: v.nullable(positive),
}) satisfies v.GenericSchema<unknown, TrainingChoices>;

/** What a network can learn from. The first is the default. */
export function trainingDataFor(scene: SceneKind, method: LearnedMethod): TrainingData[] {
  if (scene === 'image') return ['simulated', 'pairs', 'pictures'];
  return method === 'bd2n2' ? ['simulated', 'pairs', 'movie'] : ['simulated', 'pairs'];
}

/** Choices that were made for another scene or network give way to the nearest that fit. */
export function feasible(choices: TrainingChoices, scene: SceneKind): TrainingChoices {
  const { method, data, steps } = choices;
  const possible = trainingDataFor(scene, method);
  return {
    ...choices,
    data: possible.includes(data) ? data : possible[0],
    steps: steps && Math.min(steps, MAX_STEPS[method]),
  };
}
