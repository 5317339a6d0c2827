// DRNN on an image. The network cannot be told that a pixel is missing, and a mirrored border is not what an
// asymmetric blur leaves, so the padding, holes and clipped highlights are refilled from FISTA's estimate first.
import refillSource from '../../../shaders/drnn/refill.wgsl?raw';
import { imageTuning } from '../../calibrate/tuning.ts';
import type { DrnnModel } from '../../core/model.ts';
import { kernelOf, kernelRadius } from '../../core/psf.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Blur } from '../../operators/blur.ts';
import { gridLength } from '../../operators/grid.ts';
import type { Observation } from '../../operators/residual.ts';
import type { Restorer } from '../restorer.ts';
import { proximalLayers } from '../unrolled/layers.ts';
import { createUnrolledSolver } from '../unrolled/solver.ts';
import { createPatchRestorer } from './restorer.ts';

export function createImageRestorer(arena: Arena, blur: Blur, observation: Observation, model: DrnnModel): Restorer {
  const { grid } = blur;
  const kernel = kernelOf(model.psf);
  const { lambda, iterations } = imageTuning(model.noise.sigma, model.scale, kernel);
  const layers = proximalLayers({ method: 'fista', scene: 'image', lambda, iterations }, kernel);
  const first = createUnrolledSolver(arena, blur, observation, { scene: 'image', activation: 'soft-threshold', layers });
  const [refilled, surroundings] = ['refilled', 'surroundings'].map((label) => arena.storage(label, gridLength(grid)));
  const refill = blur.fused({ blur: 'spread' }, first.estimate, {
    shader: { label: 'refill', sources: [refillSource] },
    bindings: {
      observation: observation.values,
      trust: observation.trust as GPUBuffer,
      output: refilled,
      surroundings,
    },
  });
  // Further out, the blur would take in the zeros beyond the grid.
  const padding = Math.max(0, grid.margin - kernelRadius(kernel));
  const network = createPatchRestorer(arena, grid, refilled, model, { padding, surroundings });
  return {
    estimate: network.estimate,
    async run(job) {
      await first.run(job);
      await job.run(refill);
      await network.run(job);
    },
  };
}
