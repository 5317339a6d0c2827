// The networks on an image. Neither has been taught what a saturated pixel means, and DRNN cannot be told that one is
// missing; nor is a mirrored border what an asymmetric blur leaves. So these are refilled from FISTA's estimate first.
import refillSource from '../../shaders/blur/refill.wgsl?raw';
import { imageTuning } from '../calibrate/tuning.ts';
import type { Model } from '../core/model.ts';
import { kernelOf, kernelRadius } from '../core/psf.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Blur } from '../operators/blur.ts';
import { gridLength } from '../operators/grid.ts';
import type { Observation } from '../operators/residual.ts';
import { createPatchRestorer } from './drnn/restorer.ts';
import type { Restorer } from './restorer.ts';
import { learnedLayers, proximalLayers } from './unrolled/layers.ts';
import { createUnrolledSolver } from './unrolled/solver.ts';

export function createImageNetwork(arena: Arena, blur: Blur, observation: Observation, model: Model): Restorer {
  const scene = 'image';
  const unrolled = (seen: Observation, network: Model & { method: 'bd2n2' }): Restorer =>
    createUnrolledSolver(arena, blur, seen, { scene, activation: 'let', layers: learnedLayers(network) });
  if (model.method === 'bd2n2' && !observation.saturates) return unrolled(observation, model);

  const { grid } = blur;
  const kernel = kernelOf(model.psf);
  const layers = proximalLayers(
    { method: 'fista', scene, ...imageTuning(model.noise.sigma, model.scale, kernel) },
    kernel,
  );
  const first = createUnrolledSolver(arena, blur, observation, { scene, activation: 'soft-threshold', layers });
  const [values, trust, surroundings] = ['refilled', 'trust', 'surroundings'].map((label) =>
    arena.storage(label, gridLength(grid)),
  );
  const refill = blur.fused({ blur: 'spread' }, first.estimate, {
    shader: { label: 'refill', sources: [refillSource], constants: { HOLES: model.method === 'drnn' } },
    bindings: {
      observation: observation.values,
      trust: observation.trust as GPUBuffer,
      output: values,
      new_trust: trust,
      surroundings,
    },
  });
  // Further out, the blur would take in the zeros beyond the grid.
  const padding = Math.max(0, grid.margin - kernelRadius(kernel));
  const network =
    model.method === 'drnn'
      ? createPatchRestorer(arena, grid, values, model, { padding, surroundings })
      : unrolled({ values, trust }, model);
  return {
    estimate: network.estimate,
    async run(job) {
      await first.run(job);
      await job.run(refill);
      await network.run(job);
    },
  };
}
