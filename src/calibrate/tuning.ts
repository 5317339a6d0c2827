// The knobs of the methods that learn nothing, from the noise. docs/methods.md says how the rules were fitted.
import { type Kernel, kernelNorm } from '../core/psf.ts';
import { weightAt } from '../core/psf-weights.ts';
import type { Scene } from '../core/scene.ts';
import type { Calibration, Settings, Tuning } from '../core/settings.ts';
import { clamp, significant } from '../core/statistics.ts';

export const GIVEN = 'given';

/** λ in deviations of Hᵀ(noise). */
const LAMBDA_IN_DEVIATIONS = 2.2;
/** The rules for images are written about this noise, as a share of the range, a camera shake with these norms, and a photograph. */
const USUAL = { noise: 0.02, norm: 0.2, gradientNorm: 0.3, gradient: 0.15 };

export function spikesTuning({ noise, sources }: Scene, kernel: Kernel): Tuning {
  const signalVariance = sources.density * sources.brightness ** 2 * Math.exp(2 * sources.spread ** 2);
  return {
    lambda: significant(LAMBDA_IN_DEVIATIONS * noise.sigma * kernelNorm(kernel)),
    iterations: 200,
    balance: significant(Math.max(noise.sigma ** 2 / signalVariance, 1e-6), 2),
    richardsonLucyIterations: 100,
  };
}

/** `range` is white − black. `detail` is the picture's `gradientPower`, if that is known. */
export function imageTuning(
  noise: number,
  range: number,
  kernel: Kernel,
  detail = (USUAL.gradient * range) ** 2,
): Tuning {
  // However clean the pixels are, no PSF is known exactly.
  const level = Math.max(noise / range / USUAL.noise, 0.025);
  // How much of the noise reaches the wavelet details, and how little of the detail survives the blur.
  const sharpness = gradientNorm(kernel) / USUAL.gradientNorm;
  const width = Math.max(1, USUAL.norm / kernelNorm(kernel));
  const noiseToSignal = clamp((level * USUAL.noise * range) ** 2 / detail, 1e-6, 10);
  const count = (value: number, least: number): number => Math.round(significant(clamp(value, least, 300), 2));
  return {
    lambda: significant(1.75e-3 * range * level ** 1.45 * sharpness ** 0.35),
    iterations: count(60 * Math.sqrt(width / level), 40),
    balance: significant(1.7 * noiseToSignal, 2),
    richardsonLucyIterations: count(0.5 / noiseToSignal ** 0.75 / sharpness ** 0.7, 1),
  };
}

function gradientNorm(kernel: Kernel): number {
  const [across, down] = [kernel.width, kernel.height].map((side) => (side >> 1) + 1);
  let total = 0;
  for (let y = -down; y < down; y++) {
    for (let x = -across; x < across; x++) {
      const here = weightAt(kernel, x, y);
      total += (weightAt(kernel, x + 1, y) - here) ** 2 + (weightAt(kernel, x, y + 1) - here) ** 2;
    }
  }
  return Math.sqrt(total);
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
