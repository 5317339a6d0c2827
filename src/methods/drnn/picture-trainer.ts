// Joins a network that learns from pictures to an optimizer.
import type { DenseLayer, DrnnOptimizer } from '../../core/model.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import { createAdam } from '../../optimizers/adam.ts';
import { createLbfgs } from '../../optimizers/lbfgs.ts';
import { createMuon } from '../../optimizers/muon.ts';
import type { Objective, Optimizer } from '../../optimizers/optimizer.ts';
import { createSnapshot } from '../../optimizers/snapshot.ts';
import { createDot } from '../../optimizers/vectors.ts';
import type { Backpropagation } from './backpropagation.ts';
import type { NetworkLayout } from './network.ts';
import type { Use } from './picture-pool.ts';
import { scheduled, type Trainer } from './training-loop.ts';
import type { Plan } from './training-plan.ts';

/** A network on the GPU, and its source of batches. */
export interface Learner extends Omit<Backpropagation, 'patches'> {
  layout: NetworkLayout;
  parameters: GPUBuffer;
  /** To be run whenever the parameters have changed, before `forward` and `layers`. */
  prepare: Dispatch[];
  /** The size of an error of 1 in `targets`, in the units that the loss is reported in. */
  errorUnit: number;
  draw(use: Use, index: number): Promise<void>;
  layers(): Promise<DenseLayer[]>;
}

/** `state` is the optimizer's. */
export function createPictureTrainer(
  job: Job,
  arena: Arena,
  learner: Learner,
  { optimizer: name, batch, heldOutBatches }: Plan,
): Trainer & { state: GPUBuffer[] } {
  const { layout, parameters, gradient, targets: errors, prepare, forward, backward } = learner;
  const dot = createDot(arena, errors.size / 4);
  const dotOfParameters = createDot(arena, parameters.size / 4);
  const objective: Objective = {
    parameters,
    gradient,
    evaluate: [...prepare, ...forward, ...backward],
    loss: async () => (await dot(job, errors, errors)) / 2,
  };
  const optimizer = createOptimizer(name, arena, objective, layout);
  return {
    state: optimizer.state,
    snapshot: createSnapshot(arena, [parameters, ...optimizer.state]),
    squaredNorm: () => dotOfParameters(job, parameters, parameters),
    layers: learner.layers,
    step: async (index, progress, rate) => {
      await learner.draw('training', index);
      await optimizer.step(job, index, scheduled(rate, progress));
    },
    heldOutLoss: async () => {
      await job.run(prepare);
      let total = 0;
      for (let index = 0; index < heldOutBatches; index++) {
        await learner.draw('heldOut', index);
        await job.run(forward);
        total += await dot(job, errors, errors);
      }
      return (total * learner.errorUnit ** 2) / (heldOutBatches * batch * layout.block ** 2);
    },
  };
}

function createOptimizer(name: DrnnOptimizer, arena: Arena, objective: Objective, layout: NetworkLayout): Optimizer {
  if (name === 'adam') return createAdam(arena, objective);
  if (name === 'lbfgs') return createLbfgs(arena, objective);
  const { layers } = layout;
  const hidden = layers
    .slice(0, -1)
    .map(({ weight, inputs, outputs }) => ({ ...weight, rows: outputs, columns: inputs }));
  return createMuon(arena, objective, hidden, [...layers.map(({ units }) => units), layers[layers.length - 1].weight]);
}
