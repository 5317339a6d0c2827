// The model that training on pictures starts from.
import { InputError } from '../core/errors.ts';
import type { AnyPsfModel, LearnedMethod, Model } from '../core/model.ts';
import { METHOD_NAMES, type Settings } from '../core/settings.ts';
import { readShippedModel } from '../engine/any-psf.ts';
import { Dataset } from '../engine/dataset.ts';
import { targetOf } from '../engine/problem.ts';
import { readEitherModelFile } from '../formats/model-file.ts';
import type { Job } from '../gpu/job.ts';
import { adaptDrnn, checkDrnnTakes, type ImageTarget } from '../methods/drnn/adapt.ts';
import { randomDrnn } from '../methods/drnn/random-start.ts';
import { adaptBd2n2 } from '../methods/unrolled/train-on-pictures.ts';
import { openAsset } from './assets.ts';
import { openFile } from './files.ts';
import { openInput } from './options.ts';
import { refuseOptions, type TrainOptions } from './train-options.ts';

/** Everything that can be refused has been by the time this returns, and what is left needs the GPU. */
export async function prepareStart(
  method: LearnedMethod,
  settings: Settings,
  options: TrainOptions,
  white: number,
): Promise<(job: Job) => Promise<Model>> {
  if (options.start === 'random') {
    const target = await targetFor(method, settings, options, white);
    return (job) => randomDrnn(job, target, options, settings.seed);
  }
  refuseOptions(options, ['block', 'hidden'], 'needs --start random: a trained network keeps its sizes');
  const base = options.from
    ? suited(method, options.from, await readEitherModelFile(await openFile(options.from)))
    : await readShippedModel(method, openAsset);
  if ('origin' in base) {
    const target = await targetFor(method, settings, options, white);
    return async (job) =>
      base.method === 'drnn' ? adaptDrnn(job, base, target, options) : adaptBd2n2(base, target, settings.layers);
  }
  refuseOptions(options, ['patch', 'layers'], 'cannot change a model that was trained for one PSF');
  const target = await targetFor(method, settings, options, white, base);
  // A run of its own, whatever was left of the one that made the model.
  return async () => ({ ...base, ...target, training: { ...base.training, plannedSteps: base.training.steps } });
}

/** Passes the model on if it is of this method, and for images. */
export function suited<T extends Model | AnyPsfModel>(method: LearnedMethod, name: string, model: T): T {
  if (model.method !== method)
    throw new InputError(`${name}: it is a ${METHOD_NAMES[model.method]} model, not ${METHOD_NAMES[method]}`);
  if ('scene' in model && model.scene !== 'image') throw new InputError(`${name}: it is for spikes, not images`);
  return model;
}

/** What is not given comes from the input or else from `earlier`. Without an input, noise is in the pictures' units. */
export async function targetFor(
  method: LearnedMethod,
  settings: Settings,
  { input }: TrainOptions,
  white: number,
  earlier?: ImageTarget,
): Promise<ImageTarget> {
  const psf = settings.psf ?? earlier?.psf;
  if (!psf) throw new InputError('Give --psf: the blur that the network is to undo.');
  if (method === 'drnn') checkDrnnTakes(psf);
  if (input) {
    const problem = await new Dataset(await openInput(input)).problem({ ...settings, psf, scene: 'image' });
    if (problem.kind === 'image') return targetOf(problem);
  }
  if (settings.noise !== null) return { psf, noise: { sigma: settings.noise, gain: 0 }, scale: white };
  if (earlier) return { psf, noise: earlier.noise, scale: earlier.scale };
  throw new InputError(`Give --noise, on a scale where white is ${white}, or --input with a picture to measure it in.`);
}
