// Kingma and Ba, "Adam: a method for stochastic optimization", 2015.
import adamSource from '../../shaders/optimizers/adam.wgsl?raw';
import countSource from '../../shaders/optimizers/count-step.wgsl?raw';
import workgroupSource from '../../shaders/workgroup.wgsl?raw';
import type { Arena } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Bindings } from '../gpu/shader.ts';
import type { Objective, Optimizer } from './optimizer.ts';
import { part, type Span } from './vectors.ts';

const constants = { BETA1: 0.9, BETA2: 0.99, EPSILON: 1e-6 };

export interface AdamBuffers {
  parameters: GPUBuffer;
  gradient: GPUBuffer;
  /** One u32, which each step increments. */
  stepsTaken: GPUBuffer;
}

/** The dispatches of one step, for a schedule that is known beforehand. `rates` has the rate of each step. */
export function adamStep(
  arena: Arena,
  { parameters, gradient, stepsTaken }: AdamBuffers,
  rates: number[],
): { dispatches: Dispatch[]; moments: GPUBuffer[]; setRates(rates: number[]): void } {
  const schedule = {
    steps_taken: stepsTaken,
    rates: arena.filled('learning rates', Float32Array.from(rates, corrected)),
  };
  const { dispatch, moments } = bindAdam(arena, { parameters, gradient, ...schedule }, parameters.size / 4);
  return {
    dispatches: [dispatch, arena.gpu.bind({ label: 'count step', sources: [countSource] }, schedule, 1, 1)],
    moments,
    setRates: (others) => arena.gpu.write(schedule.rates, Float32Array.from(others, corrected)),
  };
}

/** `spans` are the parameters that it moves. */
export function createAdam(
  arena: Arena,
  { parameters, gradient, evaluate }: Objective,
  spans: Span[] = [{ start: 0, length: parameters.size / 4 }],
): Optimizer {
  // A schedule of one entry, which is written before each step.
  const schedule = { steps_taken: arena.storage('stopped clock', 1), rates: arena.storage('learning rate', 1) };
  const updates = spans.map((span) =>
    bindAdam(arena, { parameters: part(parameters, span), gradient: part(gradient, span), ...schedule }, span.length),
  );
  const dispatches = [...evaluate, ...updates.map(({ dispatch }) => dispatch)];
  return {
    state: updates.flatMap(({ moments }) => moments),
    step: (job, index, rate) => {
      arena.gpu.write(schedule.rates, Float32Array.of(corrected(rate, index)));
      return job.run(dispatches);
    },
  };
}

/** The moments start at zero, and this makes up for it. */
function corrected(rate: number, index: number): number {
  return (rate * Math.sqrt(1 - constants.BETA2 ** (index + 1))) / (1 - constants.BETA1 ** (index + 1));
}

function bindAdam(arena: Arena, bindings: Bindings, length: number): { dispatch: Dispatch; moments: GPUBuffer[] } {
  const [means, squares] = ['adam means', 'adam squares'].map((label) => arena.storage(label, length));
  const shader = { label: 'adam', sources: [workgroupSource, adamSource], constants };
  const dispatch = arena.gpu.bind(shader, { ...bindings, means, squares }, length / 512, length * 40);
  return { dispatch, moments: [means, squares] };
}
