// Richardson 1972 and Lucy 1974: the likeliest image under Poisson noise, stopped early.
import startSource from '../../../shaders/classical/positive-start.wgsl?raw';
import ratioSource from '../../../shaders/classical/ratio.wgsl?raw';
import updateSource from '../../../shaders/classical/richardson-lucy.wgsl?raw';
import type { SceneKind } from '../../core/scene.ts';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Blur } from '../../operators/blur.ts';
import { gridLength } from '../../operators/grid.ts';
import { createResidual, type Observation } from '../../operators/residual.ts';
import type { Restorer } from '../restorer.ts';

export interface RichardsonLucy {
  scene: SceneKind;
  iterations: number;
  /** Stands for the background and the read noise. Point sources lie on it; an image may dip into it. */
  pedestal: number;
}

export function createRichardsonLucy(
  arena: Arena,
  blur: Blur,
  observation: Observation,
  { scene, iterations, pedestal }: RichardsonLucy,
): Restorer {
  const uniform = (value: number): GPUBuffer => arena.uniform('level', packUniform([], [value]));
  const [estimate, seen] = ['estimate', 'seen'].map((label) => arena.storage(label, gridLength(blur.grid)));
  const misfit = createResidual(arena, blur, observation, {
    shader: { label: 'ratio', sources: [ratioSource] },
    bindings: { pedestal: uniform(pedestal) },
  });
  const least = scene === 'image' ? -pedestal : 0;
  const start = [
    // An image has a padding, which only a filter over the whole grid takes in.
    ...blur.fused(scene === 'image' ? { blur: 'adjoint' } : 'adjoint', observation.values, {
      shader: { label: 'positive start', sources: [startSource] },
      bindings: { lowest: uniform(least + 0.1 * pedestal), estimate, trust: misfit.trust, counted: misfit.buffer },
    }),
    ...blur.apply('adjoint', misfit.buffer, seen),
  ];
  const iteration = [
    ...misfit.of(estimate),
    ...blur.fused('adjoint', misfit.buffer, {
      shader: { label: 'richardson-lucy', sources: [updateSource] },
      bindings: { least: uniform(least), seen, estimate },
    }),
  ];
  return {
    estimate,
    async run(job) {
      await job.run(start);
      for (let i = 0; i < iterations; i++) await job.run(iteration);
    },
  };
}
