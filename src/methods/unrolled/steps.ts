// What the solver and its derivatives need to know of a prior: the dispatches of one layer.
import backwardSource from '../../../shaders/unrolled/backward.wgsl?raw';
import forgetSource from '../../../shaders/unrolled/forget.wgsl?raw';
import layerSource from '../../../shaders/unrolled/layer.wgsl?raw';
import letSource from '../../../shaders/unrolled/let.wgsl?raw';
import derivativesSource from '../../../shaders/unrolled/let-derivatives.wgsl?raw';
import momentumSource from '../../../shaders/unrolled/momentum.wgsl?raw';
import recordSource from '../../../shaders/unrolled/record.wgsl?raw';
import softThresholdSource from '../../../shaders/unrolled/soft-threshold.wgsl?raw';
import tangentSource from '../../../shaders/unrolled/tangent.wgsl?raw';
import { BAND_GROUPS } from '../../core/bands.ts';
import type { SceneKind } from '../../core/scene.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Bindings, Shader } from '../../gpu/shader.ts';
import type { Activation, Layer } from './layers.ts';

export interface SolverPlan {
  scene: SceneKind;
  activation: Activation;
  /** Their number and their damping are fixed; `setLayers` may change the rest. */
  layers: Layer[];
  /** Keep every layer on a tape, for training or for showing. */
  record?: boolean;
}

/** `input` is z, its tangent, or the next layer's ū. The bindings are those of momentum, tangent or backward.wgsl. */
type Step = (l: number, input: GPUBuffer, bindings: Bindings) => Dispatch[];

export interface Steps {
  /** What x and z start as; zero if there is nothing. */
  start?: GPUBuffer;
  /** Once for each observation. */
  before: Dispatch[];
  forward: Step;
  tangent: Step;
  backward: Step;
}

/** `source` joined with what it builds on in that pass. */
export function layerShader(
  { scene, activation, record }: SolverPlan,
  pass: 'descend' | 'forward' | 'tangent' | 'backward',
  label: string,
  source: string,
): Shader {
  const psi = activation === 'let' ? letSource : softThresholdSource;
  const shared = {
    descend: [],
    forward: [psi, record ? recordSource : forgetSource, momentumSource],
    tangent: [psi, derivativesSource, tangentSource],
    backward: [psi, derivativesSource, backwardSource],
  };
  return {
    label: pass === 'forward' ? `${label}, ${activation}${record ? ', recorded' : ''}` : label,
    sources: [layerSource, ...shared[pass], source],
    constants: { GROUPS: BAND_GROUPS[scene], SIGNED: scene === 'image' },
  };
}
