// Trains a DRNN for one PSF and noise level on sharp pictures, which are blurred as it goes.
import { InputError } from '../../core/errors.ts';
import type { Checkpoint, DrnnModel, DrnnOptimizer } from '../../core/model.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import type { Example } from '../../simulate/picture-crops.ts';
import { modelledTaps, radiusOf } from './kernel-reach.ts';
import { layoutOf } from './network.ts';
import { createOnePsfLearner } from './one-psf-learner.ts';
import { createPicturePool } from './picture-pool.ts';
import { createPictureTrainer } from './picture-trainer.ts';
import { splitSkip } from './skip.ts';
import { keepingBest } from './training-loop.ts';
import { type PlanOptions, planTraining } from './training-plan.ts';

export interface TuningOptions extends PlanOptions {
  seed: number;
  /** Called before each model but the last is yielded. */
  save?(checkpoint: Checkpoint): Promise<void>;
  /** Called once, with the held-out loss of the network to beat. */
  onStart?(model: DrnnModel): void;
}

/**
 * `pictures` are grey, from 0 to 1. At each checkpoint it yields the best network so far on held-out patches,
 * which may be the one that it started with.
 */
export function tuneDrnn(
  job: Job,
  arena: Arena,
  start: DrnnModel,
  pictures: Example[],
  options: TuningOptions,
): AsyncGenerator<DrnnModel> {
  return train(job, arena, start, pictures, options);
}

/** Goes on from a checkpoint, with its optimizer, seed and schedule. `steps` counts those already taken. */
export function resumeDrnn(
  job: Job,
  arena: Arena,
  { model, state }: Checkpoint & { model: DrnnModel },
  pictures: Example[],
  options: Pick<TuningOptions, 'steps' | 'minutes' | 'save' | 'onStart'> = {},
): AsyncGenerator<DrnnModel> {
  const { optimizer, seed, batch, rate, plannedSteps } = model.training;
  const same = { optimizer: optimizer as DrnnOptimizer, seed, batch, rate };
  return train(job, arena, model, pictures, { ...options, ...same, steps: options.steps ?? plannedSteps }, state);
}

async function* train(
  job: Job,
  arena: Arena,
  start: DrnnModel,
  pictures: Example[],
  options: TuningOptions,
  resumed?: Float32Array[],
): AsyncGenerator<DrnnModel> {
  const { gpu } = arena;
  const { seed } = options;
  const pool = createPicturePool(arena, pictures, layoutOf(start.layers).patch + 2 * radiusOf(modelledTaps(start.psf)));
  if (resumed && pool.pictures !== start.training.frames) {
    throw new InputError(
      `The checkpoint was trained on ${start.training.frames} pictures, and there are ${pool.pictures} now. Give the same ones.`,
    );
  }
  const network = splitSkip(start.layers);
  const isRandom = !network.skip && start.training.steps === 0;
  const plan = planTraining(gpu.adapter, { pixels: pool.pixels, start: isRandom ? 'random' : 'trained' }, options);
  const { optimizer, batch, rate } = plan;
  const learner = await createOnePsfLearner(job, arena, { ...start, ...network }, pool, { rows: batch, seed });
  const trainer = createPictureTrainer(job, arena, learner, plan);
  const state = [...learner.state, ...trainer.state];

  const toBeat = {
    layers: start.layers,
    steps: resumed ? start.training.steps : 0,
    rate,
    loss: await trainer.heldOutLoss(),
  };
  if (resumed) {
    if (resumed.length !== state.length || state.some(({ size }, i) => size !== resumed[i].byteLength))
      throw new InputError("The checkpoint's state does not fit its network.");
    for (const [i, buffer] of state.entries()) gpu.write(buffer, resumed[i]);
  }
  const modelAt = ({ layers, ...progress }: typeof toBeat & { plannedSteps: number }): DrnnModel => ({
    ...start,
    layers,
    training: { sources: null, optimizer, seed, frames: pool.pictures, batch, ...progress },
  });
  options.onStart?.(modelAt({ ...toBeat, plannedSteps: plan.budget.steps }));
  for await (const progress of keepingBest(trainer, toBeat, plan.budget)) {
    const model = modelAt(progress);
    if (options.save && progress.steps < progress.plannedSteps) {
      const saved = await Promise.all(state.map((buffer) => download(gpu, buffer, buffer.size / 4)));
      await options.save({ model, state: saved });
    }
    yield model;
  }
}
