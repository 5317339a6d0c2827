import { LET_TERMS } from '../../core/model.ts';
import { type Arena, packUniform, type UniformSlots } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import type { Blur } from '../../operators/blur.ts';
import { gridLength } from '../../operators/grid.ts';
import type { Observation } from '../../operators/residual.ts';
import type { Activation, Layer } from './layers.ts';
import { pixelSteps } from './pixel-steps.ts';
import type { SolverPlan, Steps } from './steps.ts';
import { waveletSteps } from './wavelet-steps.ts';

/** The one solver behind ISTA, FISTA and BD²N², for point sources and images, over a whole batch of frames. */
export interface UnrolledSolver {
  estimate: GPUBuffer;
  /** One buffer of `Record`s a layer (see layer.wgsl); empty unless recording. */
  tape: GPUBuffer[];
  layerSlots: UniformSlots;
  steps: Steps;
  setLayers(layers: Layer[]): void;
  run(job: Job): Promise<void>;
  /** `run` in parts: `start`, then each of `byLayer`. */
  start(job: Job): Promise<void>;
  byLayer: Dispatch[][];
  /** Holds z once this many layers have run, until the next but one does. */
  extrapolatedAfter(layers: number): GPUBuffer;
}

export function createUnrolledSolver(
  arena: Arena,
  blur: Blur,
  observation: Observation,
  plan: SolverPlan,
): UnrolledSolver {
  const length = gridLength(blur.grid);
  const [estimate, ...z] = ['estimate', 'z', 'z'].map((label) => arena.storage(label, length));
  const tape = plan.record ? plan.layers.map(() => arena.storage('tape', 3 * length)) : [];
  const layerSlots = arena.uniformSlots('layers', plan.layers.length);
  const steps = (plan.scene === 'image' ? waveletSteps : pixelSteps)(arena, blur, observation, plan);
  const byLayer = plan.layers.map((_, l) =>
    steps.forward(l, z[l % 2], { layer: layerSlots.at(l), estimate, extrapolated: z[(l + 1) % 2], tape: tape[l] }),
  );
  const setLayers = (layers: Layer[]): void =>
    layerSlots.write(layers.map((_, index) => packLayer(plan.activation, layers, index)));
  setLayers(plan.layers);
  const dispatches = byLayer.flat();
  const start = (job: Job): Promise<void> => {
    for (const buffer of [estimate, z[0]]) arena.gpu.overwrite(buffer, steps.start);
    return job.run(steps.before);
  };

  return {
    estimate,
    tape,
    layerSlots,
    steps,
    setLayers,
    start,
    byLayer,
    extrapolatedAfter: (layers) => z[layers % 2],
    async run(job) {
      await start(job);
      await job.run(dispatches);
    },
  };
}

function packLayer(activation: Activation, layers: Layer[], index: number): Int32Array {
  const { step, momentum, activations } = layers[index];
  const next = layers.at(index + 1);
  const curves = activations.flatMap(({ threshold, coefficients }) => [
    ...Array.from({ length: LET_TERMS }, (_, k) => coefficients[k] ?? 0),
    ...[activation === 'let' ? 1 / threshold : threshold, 0, 0],
  ]);
  return packUniform([index], [step, momentum, next?.step ?? 0, next?.momentum ?? 0, 0, 0, 0, ...curves]);
}
