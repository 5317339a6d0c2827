import type { Model } from '../core/model.ts';
import { kernelOf, type Psf } from '../core/psf.ts';
import type { SceneKind } from '../core/scene.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createBlur } from '../operators/blur.ts';
import type { Grid } from '../operators/grid.ts';
import type { Observation } from '../operators/residual.ts';
import { createRichardsonLucy, type RichardsonLucy } from './classical/richardson-lucy.ts';
import { createWiener } from './classical/wiener.ts';
import { createPatchRestorer } from './drnn/restorer.ts';
import { createImageNetwork } from './refilled-network.ts';
import { learnedLayers, type Proximal, proximalLayers } from './unrolled/layers.ts';
import { createUnrolledSolver } from './unrolled/solver.ts';

/** Everything that decides a method's result, as plain data. */
export type Recipe =
  | Model
  | ({ scene: SceneKind; psf: Psf } & (
      | Proximal
      | { method: 'wiener'; balance: number }
      | ({ method: 'richardson-lucy' } & RichardsonLucy)
    ));

/** Each `run` restores what is then in the observation. Both are in the units of the data. */
export interface Restorer {
  estimate: GPUBuffer;
  run(job: Job): Promise<void>;
}

export function createRestorer(arena: Arena, grid: Grid, observation: Observation, recipe: Recipe): Restorer {
  const { scene } = recipe;
  const kernel = kernelOf(recipe.psf);
  const blur = createBlur(arena, grid, kernel);
  if (scene === 'image' && (recipe.method === 'bd2n2' || recipe.method === 'drnn'))
    return createImageNetwork(arena, blur, observation, recipe);
  switch (recipe.method) {
    case 'wiener':
      return createWiener(arena, blur, observation, recipe);
    case 'richardson-lucy':
      return createRichardsonLucy(arena, blur, observation, recipe);
    case 'drnn':
      return createPatchRestorer(arena, grid, observation.values, recipe);
    case 'bd2n2':
      return createUnrolledSolver(arena, blur, observation, {
        scene,
        activation: 'let',
        layers: learnedLayers(recipe),
      });
    default: {
      const layers = proximalLayers(recipe, kernel);
      return createUnrolledSolver(arena, blur, observation, { scene, activation: 'soft-threshold', layers });
    }
  }
}
