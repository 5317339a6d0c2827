// The unrolled solver on a grid finer than the camera's. The peaks of its result are the candidates for the fit.
import { dot } from '../core/statistics.ts';
import type { Arena } from '../gpu/arena.ts';
import { type Activation, type Layer, proximalLayers } from '../methods/unrolled/layers.ts';
import { createUnrolledSolver, type UnrolledSolver } from '../methods/unrolled/solver.ts';
import { type FineOptics, fineAxis } from '../operators/fine-axis.ts';
import { createFineBlur } from '../operators/fine-blur.ts';
import type { Grid } from '../operators/grid.ts';
import type { SpotModel } from './spot-model.ts';

/** Plain data. */
export interface Finder {
  /** `softness` is the σ, in cells, of a source in the result. The blur is narrower than the spots by that. */
  optics: FineOptics & { softness: number };
  activation: Activation;
  layers: Layer[];
}

const ZOOM = 2;
/** Narrower sources would pull their centroids towards the cells' centres. */
const SOFTNESS = { leastCells: 0.55, inWidths: 0.25 };
const FISTA = { lambda: 1.5, iterations: 50 };
/** The preconditioned blur has a norm of 1, as this kernel has. */
const IDENTITY = { width: 1, height: 1, values: Float64Array.of(1), factors: null };

export function opticsFor(model: SpotModel): Finder['optics'] {
  const width = Math.exp(model.width.mean);
  const softness = Math.min(Math.max(SOFTNESS.leastCells, SOFTNESS.inWidths * ZOOM * width), 0.7 * ZOOM * width);
  return { zoom: ZOOM, width: Math.sqrt(width ** 2 - (softness / ZOOM) ** 2), softness };
}

export function softLayers(lambda: number, iterations: number): Layer[] {
  return proximalLayers({ method: 'fista', scene: 'spikes', lambda, iterations }, IDENTITY);
}

/** λ is in deviations of the noise that one step lets in. */
export function fistaFinder(model: SpotModel): Finder {
  const optics = opticsFor(model);
  const { backward } = fineAxis(Math.ceil(30 * optics.width), 0, optics);
  const { weights } = backward[backward.length >> 1];
  const lambda = FISTA.lambda * model.noise.sigma * dot(weights, weights);
  return { optics, activation: 'soft-threshold', layers: softLayers(lambda, FISTA.iterations) };
}

export function createFinderSolver(arena: Arena, camera: Grid, values: GPUBuffer, finder: Finder): UnrolledSolver {
  const { optics, activation, layers } = finder;
  const blur = createFineBlur(arena, camera, optics);
  return createUnrolledSolver(arena, blur, { values }, { scene: 'spikes', activation, layers });
}
