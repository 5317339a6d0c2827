// Kingma and Ba, "Adam: a method for stochastic optimization", 2015.
import adamSource from '../../shaders/optimizers/adam.wgsl?raw';
import countSource from '../../shaders/optimizers/count-step.wgsl?raw';
import workgroupSource from '../../shaders/workgroup.wgsl?raw';
import type { Arena } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';

const constants = { BETA1: 0.9, BETA2: 0.99, EPSILON: 1e-6 };

export interface AdamBuffers {
  parameters: GPUBuffer;
  gradient: GPUBuffer;
  /** One u32, which each step increments. */
  stepsTaken: GPUBuffer;
}

/** The dispatches of one step. `rates` holds the learning rate of each step to come. */
export function adamStep(arena: Arena, { parameters, gradient, stepsTaken }: AdamBuffers, rates: number[]): Dispatch[] {
  const length = parameters.size / 4;
  const corrected = Float32Array.from(
    rates,
    (rate, i) => (rate * Math.sqrt(1 - constants.BETA2 ** (i + 1))) / (1 - constants.BETA1 ** (i + 1)),
  );
  const bindings = {
    parameters,
    gradient,
    steps_taken: stepsTaken,
    rates: arena.filled('learning rates', corrected),
    means: arena.storage('adam means', length),
    squares: arena.storage('adam squares', length),
  };
  return [
    arena.gpu.bind(
      { label: 'adam', sources: [workgroupSource, adamSource], constants },
      bindings,
      length / 512,
      length * 40,
    ),
    arena.gpu.bind({ label: 'count step', sources: [countSource] }, bindings, 1, 1),
  ];
}
