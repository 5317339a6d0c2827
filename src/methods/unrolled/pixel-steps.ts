// For point sources the prior is on the pixels themselves, so a whole layer is the ending of one blur.
import backwardSource from '../../../shaders/unrolled/pixels/backward.wgsl?raw';
import forwardSource from '../../../shaders/unrolled/pixels/forward.wgsl?raw';
import tangentSource from '../../../shaders/unrolled/pixels/tangent.wgsl?raw';
import type { Arena } from '../../gpu/arena.ts';
import type { Blur } from '../../operators/blur.ts';
import { gridLength } from '../../operators/grid.ts';
import type { Observation } from '../../operators/residual.ts';
import { layerShader, type SolverPlan, type Steps } from './steps.ts';

export function pixelSteps(arena: Arena, blur: Blur, { values }: Observation, plan: SolverPlan): Steps {
  const bias = arena.storage('bias', gridLength(blur.grid));
  const step = (pass: 'forward' | 'tangent' | 'backward', source: string): Steps['forward'] => {
    const shader = layerShader(plan, pass, `pixel ${pass}`, source);
    return (_, input, bindings) => blur.fused('gram', input, { shader, bindings: { ...bindings, bias } });
  };
  return {
    before: blur.apply('adjoint', values, bias),
    forward: step('forward', forwardSource),
    tangent: step('tangent', tangentSource),
    backward: step('backward', backwardSource),
  };
}
