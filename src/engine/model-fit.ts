import { InputError } from '../core/errors.ts';
import type { Model } from '../core/model.ts';
import { describePsf, kernelOf, type Psf } from '../core/psf.ts';
import { sum } from '../core/statistics.ts';
import { type Problem, targetOf } from './problem.ts';

/** The share of the light that two PSFs may place differently and still count as one: about 5% in a Gaussian's σ. */
const PSF_TOLERANCE = 0.04;
/** An image's noise is compared with its range, which is itself rough. */
const NOISE_TOLERANCE = { spikes: 1.25, image: 1.6 };

export function samePsf(a: Psf, b: Psf): boolean {
  const difference = new Map<string, number>();
  for (const [sign, { width, height, values }] of [
    [1, kernelOf(a)],
    [-1, kernelOf(b)],
  ] as const) {
    for (const [i, value] of values.entries()) {
      const offset = `${(i % width) - (width >> 1)} ${Math.floor(i / width) - (height >> 1)}`;
      difference.set(offset, (difference.get(offset) ?? 0) + sign * value);
    }
  }
  return sum(Array.from(difference.values(), Math.abs)) / 2 <= PSF_TOLERANCE;
}

const SCENE_WORDS = { spikes: 'point sources', image: 'a continuous image' };

/** A model from a file in the units of the data, and how it differs from the data, in words, if it does. */
export function fittedTo(model: Model, problem: Problem): { model: Model; mismatch?: string } {
  if (model.scene !== problem.kind)
    throw new InputError(`The model is for ${SCENE_WORDS[model.scene]}, and this is ${SCENE_WORDS[problem.kind]}.`);
  const { psf, noise } = problem.calibration.scene;
  // A network's thresholds are multiples of the noise, so it follows data in other units by a change of scale.
  const scale = (model.scale * noise.sigma) / model.noise.sigma;
  const range = problem.kind === 'image' && targetOf(problem).scale;
  // BD²N² for images takes the noise as an input, so any level suits it.
  const anyNoise = range && model.method === 'bd2n2';
  const ratio = scale / (range || model.scale);
  const differences = [
    psf && !samePsf(model.psf, psf) && `another PSF (${describePsf(model.psf)}; the stack's is ${describePsf(psf)})`,
    !anyNoise &&
      Math.max(ratio, 1 / ratio) > NOISE_TOLERANCE[problem.kind] &&
      `noise σ ${model.noise.sigma}${range ? ` in a range of ${model.scale}` : ''} (rescaled to the stack's ${noise.sigma})`,
  ].filter(Boolean);
  return {
    model: { ...model, noise: { ...model.noise, sigma: noise.sigma }, scale: anyNoise ? range : scale },
    mismatch: differences.length > 0 ? `Trained for ${differences.join(' and ')}.` : undefined,
  };
}

/** The same object for as long as training has found nothing better. */
export function weightsOf(model: Model): unknown {
  return model.method === 'drnn' ? model.layers : model.parameters;
}
