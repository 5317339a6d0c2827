import type { Model } from '../core/model.ts';
import { kernelOf, type Psf } from '../core/psf.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createBlur } from '../operators/blur.ts';
import type { Grid } from '../operators/grid.ts';
import { flatten, layoutOf } from './drnn/network.ts';
import { createPatchRestorer } from './drnn/restorer.ts';
import { learnedLayers, proximalLayers } from './unrolled/layers.ts';
import { createUnrolledSolver } from './unrolled/solver.ts';

/** Everything that decides a method's result, as plain data. */
export type Recipe = Model | { method: 'ista' | 'fista'; psf: Psf; lambda: number; iterations: number };

/** Each `run` restores what is then in the observed buffer. Both are in the units of the data. */
export interface Restorer {
  estimate: GPUBuffer;
  run(job: Job): Promise<void>;
}

export function createRestorer(arena: Arena, grid: Grid, observed: GPUBuffer, recipe: Recipe): Restorer {
  if (recipe.method === 'drnn') {
    const restorer = createPatchRestorer(arena, grid, observed, layoutOf(recipe.layers));
    restorer.setParameters(flatten(recipe.layers, recipe.scale));
    return restorer;
  }
  const kernel = kernelOf(recipe.psf);
  const learned = recipe.method === 'bd2n2';
  const layers = learned
    ? learnedLayers(recipe.parameters, recipe.scale)
    : proximalLayers(recipe.method, kernel, recipe.lambda, recipe.iterations);
  const plan = { activation: learned ? 'let' : 'soft-threshold', layerCount: layers.length } as const;
  const solver = createUnrolledSolver(arena, createBlur(arena, grid, kernel), observed, plan);
  solver.setLayers(layers);
  return solver;
}
