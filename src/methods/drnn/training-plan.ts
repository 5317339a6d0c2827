// The defaults for training on pictures, from the adapter and the amount of data.
import type { DrnnOptimizer } from '../../core/model.ts';
import { clamp, significant } from '../../core/statistics.ts';
import type { AdapterDescription } from '../../gpu/gpu.ts';
import { LBFGS_ITERATIONS } from '../../optimizers/lbfgs.ts';
import { roundUp } from './network.ts';
import type { Budget } from './training-loop.ts';

/** With both `steps` and `minutes`, training ends at whichever comes first. With `steps` alone it repeats exactly. */
export interface PlanOptions {
  optimizer?: DrnnOptimizer;
  steps?: number;
  minutes?: number;
  /** Patches to a step. */
  batch?: number;
  /** The peak learning rate. */
  rate?: number;
}

export interface Plan {
  optimizer: DrnnOptimizer;
  batch: number;
  rate: number;
  heldOutBatches: number;
  budget: Budget;
}

/** Muon's matrix products cost as much as 5,000 patches, which on a software adapter is twenty steps of Adam. */
const DEFAULTS = {
  hardware: { optimizer: 'muon', patches: 120e6, minutes: 4.5, heldOutPatches: 65_536, checkpoints: 20 },
  software: { optimizer: 'adam', patches: 40e3, minutes: 3, heldOutPatches: 1024, checkpoints: 5 },
} as const;
/** Past this, a network starts to learn its pictures by heart. */
const PATCHES_PER_PIXEL = 2;
const BATCH = { least: 256, most: 8192 };
/** Peak rates for a run of up to SHORT_RUN steps. A longer one takes less, by the cube root. */
const RATES: Record<DrnnOptimizer, { random: number; trained: number }> = {
  muon: { random: 0.04, trained: 0.005 },
  adam: { random: 3e-3, trained: 1.5e-4 },
  lbfgs: { random: 1, trained: 0.3 },
};
const SHORT_RUN = 250;
const MOST_STEPS_APART = 5000;

export function planTraining(
  { software }: AdapterDescription,
  { pixels, start }: { pixels: number; start: 'random' | 'trained' },
  options: PlanOptions,
): Plan {
  const defaults = DEFAULTS[software ? 'software' : 'hardware'];
  const { optimizer = defaults.optimizer, steps, minutes } = options;
  const patches = minutes
    ? (defaults.patches * minutes) / defaults.minutes
    : Math.min(defaults.patches, PATCHES_PER_PIXEL * pixels);
  // L-BFGS goes over each batch several times, and would fit a small one too well.
  const [passes, widening] = optimizer === 'lbfgs' ? [LBFGS_ITERATIONS + 1, 4] : [1, 1];
  const usualBatch = clamp(widening * 2 ** Math.floor(Math.log2(patches) / 2), widening * BATCH.least, BATCH.most);
  const batch = roundUp(options.batch ?? usualBatch, 4);
  const likelySteps = steps ?? Math.ceil(patches / (passes * batch));
  const slowing = optimizer === 'lbfgs' ? 1 : Math.cbrt(Math.min(1, SHORT_RUN / likelySteps));
  return {
    optimizer,
    batch,
    rate: options.rate ?? significant(RATES[optimizer][start] * slowing),
    heldOutBatches: Math.ceil(Math.min(defaults.heldOutPatches, 64 * batch) / batch),
    budget: {
      steps: steps ?? (minutes ? Number.POSITIVE_INFINITY : likelySteps),
      seconds: 60 * (minutes ?? (steps ? Number.POSITIVE_INFINITY : defaults.minutes)),
      checkpoints: defaults.checkpoints,
      mostStepsApart: MOST_STEPS_APART,
    },
  };
}
