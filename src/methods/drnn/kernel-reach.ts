// How much of a PSF a patch has to take in (DRNN, equation 4).
import { InputError } from '../../core/errors.ts';
import { type Kernel, kernelOf, kernelRadius, type Psf } from '../../core/psf.ts';
import { sum } from '../../core/statistics.ts';

export const MAX_REACH = 15;
const NEGLIGIBLE_LIGHT = 0.005;
/** An Airy pattern's rings hold some of its light, but spread too thin to carry detail: next to none of Σh². */
const FAINT_TAILS = { light: 0.15, energy: 1e-3 };
/** Simulation and the linear stage use the kernel out to here, which takes in most of any faint tails. */
const MODELLED_RADIUS = 2 * MAX_REACH + 1;

/** One weight of a kernel, at its offset from the origin. */
export interface Tap {
  x: number;
  y: number;
  weight: number;
}

/** The radius about the origin past which the kernel's tails are negligible. Throws if that is too far for DRNN. */
export function kernelReach(kernel: Kernel): number {
  const [light, energy] = [0, 1].map(() => new Float64Array(kernelRadius(kernel) + 1));
  for (const tap of tapsOf(kernel)) {
    light[ringOf(tap)] += tap.weight;
    energy[ringOf(tap)] += tap.weight ** 2;
  }
  const past = (rings: Float64Array, radius: number): number => Math.abs(sum(rings.subarray(radius + 1))) / sum(rings);
  const reach = light.findIndex((_, radius) => past(light, radius) <= NEGLIGIBLE_LIGHT);
  if (reach <= MAX_REACH) return reach;
  if (past(light, MAX_REACH) <= FAINT_TAILS.light && past(energy, MAX_REACH) <= FAINT_TAILS.energy) return MAX_REACH;
  throw new InputError(
    `DRNN takes PSFs up to ${2 * MAX_REACH + 1} pixels across, and this one spans ${2 * reach + 1} about its centre.`,
  );
}

export function checkDrnnTakes(psf: Psf): void {
  kernelReach(kernelOf(psf));
}

/** The blur as DRNN models it. The weights sum to 1. */
export function modelledTaps(psf: Psf): Tap[] {
  const taps = tapsOf(kernelOf(psf)).filter((tap) => ringOf(tap) <= MODELLED_RADIUS);
  const total = sum(taps.map(({ weight }) => weight));
  return taps.map((tap) => ({ ...tap, weight: tap.weight / total }));
}

export function radiusOf(taps: Tap[]): number {
  return Math.max(...taps.map(ringOf));
}

function tapsOf({ width, height, values }: Kernel): Tap[] {
  return Array.from(values, (weight, i) => ({
    x: (i % width) - (width >> 1),
    y: Math.floor(i / width) - (height >> 1),
    weight,
  })).filter(({ weight }) => weight !== 0);
}

function ringOf({ x, y }: Tap): number {
  return Math.max(Math.abs(x), Math.abs(y));
}
