// The any-PSF model, adapted to one PSF and noise level in closed form. docs/drnn.md gives the formulas.
import { InputError } from '../../core/errors.ts';
import type { AnyPsfModel, DrnnModel } from '../../core/model.ts';
import { kernelOf, type Psf } from '../../core/psf.ts';
import type { Noise } from '../../core/scene.ts';
import type { Job } from '../../gpu/job.ts';
import { rescaled } from './coordinates.ts';
import { kernelReach, MAX_REACH, modelledTaps } from './kernel-reach.ts';
import { type LinearStage, linearStage } from './linear-stage.ts';
import { type Matrix, multiply, rowsOf, scaled, weightsOf } from './matrix.ts';
import { layoutOf } from './network.ts';
import { paced } from './paced.ts';
import { joinSkip } from './skip.ts';

export { checkDrnnTakes } from './kernel-reach.ts';

export const ANY_PSF_DRNN_PATH = 'models/any-psf-drnn.safetensors';

/** What a network for images is made for. `scale` is white − black, in the units of `noise`. */
export interface ImageTarget {
  psf: Psf;
  noise: Noise;
  scale: number;
}

/**
 * The trunk has hardly seen a linear restoration cleaner than level 0.9, and would sharpen one that is sharp already.
 * Below that its correction fades, and its input is scaled up no further than for level 0.5.
 */
const FAMILIAR = { level: 0.9, fading: 1.5, leastLevel: 0.5 };

/** `patch` is the side of the blurred patch, if it is not to be chosen from the kernel. */
export async function adaptDrnn(
  job: Job,
  trunk: AnyPsfModel & { method: 'drnn' },
  target: ImageTarget,
  { patch }: { patch?: number } = {},
): Promise<DrnnModel> {
  const { patch: window, block } = layoutOf(trunk.layers);
  const side = patchFor(target.psf, { usual: window, block, patch });
  if (side < window) throw new InputError(`The any-PSF model needs a patch of ${window} or more, not ${side}.`);
  const stage = await stageFor(job, target, side, window);
  const level = hiddenLevel(stage);
  const trust = Math.min(1, (stage.level / FAMILIAR.level) ** FAMILIAR.fading);
  const [first, ...rest] = trunk.layers;
  const { columns: inputs, values } = await multiply(job, weightsOf(first), stage.filters);
  const layers = rescaled([{ ...first, inputs, weight: scaled(values, 1 / level) }, ...rest], level, trust * level);
  return untrainedFor(target, joinSkip({ skip: blockFilters(stage, block), layers }));
}

/** What the trunk's input is divided by. */
export function hiddenLevel({ level }: LinearStage): number {
  return Math.max(level, FAMILIAR.leastLevel);
}

export function untrainedFor({ psf, noise, scale }: ImageTarget, layers: DrnnModel['layers']): DrnnModel {
  const training = { sources: null, seed: 0, steps: 0, plannedSteps: 0, frames: 0, loss: null };
  return { method: 'drnn', scene: 'image', psf, noise, scale, layers, training: { ...training, optimizer: 'muon' } };
}

export function stageFor(job: Job, target: ImageTarget, patch: number, window: number): Promise<LinearStage> {
  return paced(job, linearStage(modelledTaps(target.psf), target.noise.sigma / target.scale, patch, window));
}

/**
 * Equation 4: d̃ ≥ d + k − 1. A kernel too large for the usual patch gets the one that suits the largest, since a
 * patch wider than equation 4 asks restores better.
 */
export function patchFor(psf: Psf, { usual, block, patch }: { usual: number; block: number; patch?: number }): number {
  const least = block + 2 * kernelReach(kernelOf(psf));
  if (patch === undefined) return usual >= least ? usual + ((usual - block) % 2) : block + 2 * MAX_REACH;
  if (patch < least)
    throw new InputError(`With this PSF, a block of ${block} needs a patch of ${least} or more, not ${patch}.`);
  if ((patch - block) % 2 !== 0)
    throw new InputError(`A patch of ${patch} and a block of ${block} have no common centre: make both odd or even.`);
  return patch;
}

/** The rows of P for the central block. */
export function blockFilters({ filters }: LinearStage, block: number): Matrix {
  const window = Math.sqrt(filters.rows);
  const corner = ((window - block) / 2) * (window + 1);
  return rowsOf(
    filters,
    Array.from({ length: block * block }, (_, i) => corner + Math.floor(i / block) * window + (i % block)),
  );
}
