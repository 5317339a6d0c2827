import type { Dispatch } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';

/** A loss over one batch, as a function of one flat vector. */
export interface Objective {
  parameters: GPUBuffer;
  gradient: GPUBuffer;
  /** Finds the gradient at the parameters. It may be run again on the same batch. */
  evaluate: Dispatch[];
  /** The loss that `evaluate` last met. Reading it back makes the GPU wait. */
  loss(job: Job): Promise<number>;
}

export interface Optimizer {
  /** Improves the parameters on the current batch. `index` counts the steps before this one. */
  step(job: Job, index: number, rate: number): Promise<void>;
  /** What a checkpoint keeps, besides the parameters. */
  state: GPUBuffer[];
}
