// The networks on an image. Neither has been taught what a saturated pixel means, and DRNN cannot be told that one is
// missing; nor is a mirrored border what an asymmetric blur leaves. So these are refilled from FISTA's estimate first.
import refillSource from '../../shaders/blur/refill.wgsl?raw';
import { imageTuning } from '../calibrate/tuning.ts';
import type { Model } from '../core/model.ts';
import { kernelOf, kernelRadius } from '../core/psf.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import type { Blur } from '../operators/blur.ts';
import { gridLength } from '../operators/grid.ts';
import type { Observation } from '../operators/residual.ts';
import { createPatchRestorer } from './drnn/restorer.ts';
import type { Restorer } from './restorer.ts';
import { learnedLayers, proximalLayers } from './unrolled/layers.ts';
import { createUnrolledSolver } from './unrolled/solver.ts';

/** What a network is given, once `run` has filled it. */
export interface Refill {
  observation: Observation;
  /** For DRNN: the pixels of the margin that are filled in, and what its estimate starts as. */
  borders?: { padding: number; surroundings: GPUBuffer };
  run(job: Job): Promise<void>;
}

export function createImageNetwork(arena: Arena, blur: Blur, observation: Observation, model: Model): Restorer {
  const refill = createRefill(arena, blur, observation, model);
  const network =
    model.method === 'drnn'
      ? createPatchRestorer(arena, blur.grid, refill.observation.values, model, refill.borders)
      : createUnrolledSolver(arena, blur, refill.observation, {
          scene: 'image',
          activation: 'let',
          layers: learnedLayers(model),
        });
  return {
    estimate: network.estimate,
    async run(job) {
      await refill.run(job);
      await network.run(job);
    },
  };
}

/** Where there is nothing to refill, this is the observation itself. */
export function createRefill(arena: Arena, blur: Blur, observation: Observation, model: Model): Refill {
  const { scene } = model;
  if (scene !== 'image' || (model.method === 'bd2n2' && !observation.saturates))
    return { observation, run: async () => undefined };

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
  return {
    observation: { values, trust },
    borders: { padding, surroundings },
    async run(job) {
      await first.run(job);
      await job.run(refill);
    },
  };
}
