import forgetSource from '../../../shaders/unrolled/forget.wgsl?raw';
import forwardSource from '../../../shaders/unrolled/forward.wgsl?raw';
import layerSource from '../../../shaders/unrolled/layer.wgsl?raw';
import letSource from '../../../shaders/unrolled/let.wgsl?raw';
import recordSource from '../../../shaders/unrolled/record.wgsl?raw';
import softThresholdSource from '../../../shaders/unrolled/soft-threshold.wgsl?raw';
import { LET_TERMS } from '../../core/model.ts';
import { type Arena, packUniform, type UniformSlots } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import type { Blur } from '../../operators/blur.ts';
import { gridLength } from '../../operators/grid.ts';
import type { Activation, Layer } from './layers.ts';

export interface SolverPlan {
  activation: Activation;
  layerCount: number;
  /** Keep every layer on a tape, for training or for showing. */
  record?: boolean;
}

/** The one solver behind ISTA, FISTA and BD²N²: a dispatch a layer, over a whole batch of frames. */
export interface UnrolledSolver {
  estimate: GPUBuffer;
  /** One buffer of `Record`s a layer (see layer.wgsl); empty unless recording. */
  tape: GPUBuffer[];
  layerSlots: UniformSlots;
  setLayers(layers: Layer[]): void;
  run(job: Job): Promise<void>;
}

export function createUnrolledSolver(
  arena: Arena,
  blur: Blur,
  observed: GPUBuffer,
  { activation, layerCount, record = false }: SolverPlan,
): UnrolledSolver {
  const length = gridLength(blur.grid);
  const [bias, estimate, ...z] = ['bias', 'estimate', 'z', 'z'].map((label) => arena.storage(label, length));
  const tape = Array.from({ length: record ? layerCount : 0 }, () => arena.storage('tape', 3 * length));
  const layerSlots = arena.uniformSlots('layers', layerCount);
  const shader = {
    label: `${activation} layer${record ? ', recorded' : ''}`,
    sources: [
      layerSource,
      activation === 'let' ? letSource : softThresholdSource,
      record ? recordSource : forgetSource,
      forwardSource,
    ],
  };
  const dispatches = blur.apply('adjoint', observed, bias);
  for (let l = 0; l < layerCount; l++) {
    const bindings = { layer: layerSlots.at(l), bias, estimate, extrapolated: z[(l + 1) % 2], tape: tape[l] };
    dispatches.push(...blur.fused('gram', z[l % 2], { shader, bindings }));
  }

  return {
    estimate,
    tape,
    layerSlots,
    setLayers: (layers) => layerSlots.write(layers.map((_, index) => packLayer(activation, layers, index))),
    run: (job) => {
      for (const buffer of [estimate, z[0]]) arena.gpu.commands().clearBuffer(buffer);
      return job.run(dispatches);
    },
  };
}

function packLayer(activation: Activation, layers: Layer[], index: number): Int32Array {
  const { step, momentum, threshold, coefficients } = layers[index];
  const next = layers.at(index + 1);
  const shape = activation === 'let' ? 1 / threshold : threshold;
  const c = Array.from({ length: LET_TERMS }, (_, k) => coefficients[k] ?? 0);
  return packUniform([index], [step, momentum, shape, ...c, next?.step ?? 0, next?.momentum ?? 0]);
}
