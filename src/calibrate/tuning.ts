// The knobs of the methods that learn nothing, from the noise. docs/methods.md says how the rules were fitted.
import { type Kernel, kernelNorm } from '../core/psf.ts';
import type { Scene } from '../core/scene.ts';
import type { Calibration, Settings, Tuning } from '../core/settings.ts';
import { clamp, significant } from '../core/statistics.ts';

export const GIVEN = 'given';

/** λ in deviations of Hᵀ(noise). */
const LAMBDA_IN_DEVIATIONS = 2.2;
/** The rules for images are written about this noise, as a share of the range from black to white. */
const USUAL_NOISE = 0.02;

export function spikesTuning({ noise, sources }: Scene, kernel: Kernel): Tuning {
  const signalVariance = sources.density * sources.brightness ** 2 * Math.exp(2 * sources.spread ** 2);
  return {
    lambda: significant(LAMBDA_IN_DEVIATIONS * noise.sigma * kernelNorm(kernel)),
    iterations: 200,
    balance: significant(Math.max(noise.sigma ** 2 / signalVariance, 1e-6), 2),
    richardsonLucyIterations: 100,
  };
}

/** `range` is white − black. */
export function imageTuning(noise: number, range: number): Tuning {
  // However clean the pixels are, no PSF is known exactly.
  const level = Math.max(noise / range / USUAL_NOISE, 0.025);
  const count = (value: number): number => Math.round(significant(clamp(value, 1, 400), 2));
  return {
    lambda: significant(1.57e-3 * range * level ** 1.5),
    iterations: count(Math.max(40, 80 / Math.sqrt(level))),
    balance: significant(0.03 * level ** 2, 2),
    richardsonLucyIterations: count(12 / level),
  };
}

/** Lays the user's settings over the automatic values. */
export function tuned(
  automatic: Tuning,
  settings: Settings,
  origin: string,
): { tuning: Tuning; origins: Pick<Calibration['origins'], keyof Tuning> } {
  const each = <T>(value: (name: keyof Tuning) => T): Record<keyof Tuning, T> => ({
    lambda: value('lambda'),
    iterations: value('iterations'),
    balance: value('balance'),
    richardsonLucyIterations: value('richardsonLucyIterations'),
  });
  return {
    tuning: each((name) => settings[name] ?? automatic[name]),
    origins: each((name) => (settings[name] === null ? origin : GIVEN)),
  };
}
