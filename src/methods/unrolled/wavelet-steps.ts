// For images the prior is on wavelet details, so a layer is a gradient step and then a pass over the frame.
import backwardSource from '../../../shaders/unrolled/wavelets/backward.wgsl?raw';
import descendSource from '../../../shaders/unrolled/wavelets/descend.wgsl?raw';
import descendBackwardSource from '../../../shaders/unrolled/wavelets/descend-backward.wgsl?raw';
import descendTangentSource from '../../../shaders/unrolled/wavelets/descend-tangent.wgsl?raw';
import forwardSource from '../../../shaders/unrolled/wavelets/forward.wgsl?raw';
import tangentSource from '../../../shaders/unrolled/wavelets/tangent.wgsl?raw';
import type { Arena } from '../../gpu/arena.ts';
import type { Blur } from '../../operators/blur.ts';
import type { Filter } from '../../operators/fourier.ts';
import { framelets } from '../../operators/framelets.ts';
import { gridLength } from '../../operators/grid.ts';
import { createResidual, type Observation } from '../../operators/residual.ts';
import { layerShader, type SolverPlan, type Steps } from './steps.ts';

/** The derivatives hold where every pixel of the frame is trusted, as in training. */
export function waveletSteps(arena: Arena, blur: Blur, observation: Observation, plan: SolverPlan): Steps {
  const { gpu } = arena;
  const residual = createResidual(arena, blur, observation);
  // u, its tangent, or x̄.
  const halfway = arena.storage('halfway', gridLength(blur.grid));
  const damped = (mode: 'forward' | 'adjoint', l: number): 'forward' | 'adjoint' | Filter => {
    const flat = plan.layers.at(l)?.damping;
    return flat ? { blur: mode, damping: { flat, slope: 0 } } : mode;
  };
  const shaders = {
    descend: layerShader(plan, 'descend', 'descend', descendSource),
    forward: layerShader(plan, 'forward', 'wavelet forward', forwardSource),
    descendTangent: layerShader(plan, 'tangent', 'descend tangent', descendTangentSource),
    tangent: layerShader(plan, 'tangent', 'wavelet tangent', tangentSource),
    descendBackward: layerShader(plan, 'backward', 'descend backward', descendBackwardSource),
    backward: layerShader(plan, 'backward', 'wavelet backward', backwardSource),
  };
  return {
    start: observation.values,
    before: [],
    forward: (l, input, bindings) => [
      ...residual.of(input),
      ...blur.fused(damped('adjoint', l), residual.buffer, {
        shader: shaders.descend,
        bindings: { ...bindings, input, output: halfway },
      }),
      framelets(gpu, blur, halfway, { shader: shaders.forward, bindings: { ...bindings, input } }),
    ],
    tangent: (l, input, bindings) => [
      ...blur.apply('forward', input, residual.buffer),
      ...blur.fused(damped('adjoint', l), residual.buffer, {
        shader: shaders.descendTangent,
        bindings: { ...bindings, input, output: halfway },
      }),
      framelets(gpu, blur, halfway, { shader: shaders.tangent, bindings }),
    ],
    backward: (l, input, bindings) => [
      ...blur.apply(damped('forward', l + 1), input, residual.buffer),
      ...blur.fused('adjoint', residual.buffer, {
        shader: shaders.descendBackward,
        bindings: { ...bindings, input, u_bars: halfway },
      }),
      framelets(gpu, blur, halfway, { shader: shaders.backward, bindings }),
    ],
  };
}
