import type { Model } from '../core/model.ts';
import { describePsf, kernelOf, type Psf } from '../core/psf.ts';
import type { Scene } from '../core/scene.ts';
import { sum } from '../core/statistics.ts';

/** The share of the light that two PSFs may place differently and still count as one: about 5% in a Gaussian's σ. */
const PSF_TOLERANCE = 0.04;
const NOISE_TOLERANCE = 1.25;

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

/** How a model from a file differs from the data, in words, if it does. */
export function mismatchOf(model: Model, { psf, noise }: Scene): string | undefined {
  const ratio = noise.sigma / model.noise.sigma;
  const differences = [
    !samePsf(model.psf, psf) && `another PSF (${describePsf(model.psf)}; the stack's is ${describePsf(psf)})`,
    Math.max(ratio, 1 / ratio) > NOISE_TOLERANCE &&
      `noise σ ${model.noise.sigma} (rescaled to the stack's ${noise.sigma})`,
  ].filter(Boolean);
  return differences.length > 0 ? `Trained for ${differences.join(' and ')}.` : undefined;
}

/** A network's thresholds are multiples of the noise, so it follows data in other units by a change of scale. */
export function scaledTo(model: Model, { noise }: Scene): Model {
  return { ...model, scale: (model.scale * noise.sigma) / model.noise.sigma };
}
