// Tells a photographed bead from an exact kernel by its border, and takes the camera's part out of it.
import { type Weights, weightAt, weightsFrom } from './psf-weights.ts';
import { mean, quantiles, sum } from './statistics.ts';

export interface Floor {
  level: number;
  /** Of the pixels about that level. */
  deviation: number;
}

/** A smaller picture has no border that is clear of the bead. */
const LEAST_SIDE = 7;
/** In deviations. A kernel that is merely cut tightly stands about 3 above its border. */
const LEAST_PEAK = 8;
/** Of a border's level. The slowest tails of an exact kernel vary by more than this between side and corner. */
const MOST_PEDESTAL_SPREAD = 0.07;

/** The background that a camera left under this PSF, or null for an exact kernel. */
export function floorOf(weights: Weights): Floor | null {
  if (Math.min(weights.width, weights.height) < LEAST_SIDE) return null;
  const border = borderOf(weights);
  const [low, level, high] = quantiles(
    border.map(({ value }) => value),
    [0.16, 0.5, 0.84],
  );
  // The wider half, since noise may have been clipped at zero.
  const deviation = Math.max(high - level, level - low);
  const peak = weights.values.reduce((a, b) => Math.max(a, b)) - level;
  const [darkest, typical] = quantiles(weights.values, [0.05, 0.5]);
  const isSpot = peak > Math.max(LEAST_PEAK * deviation, level / 10) && typical - level < peak / 4;
  // A diffraction ring can lie along the border, but has a darker one inside it.
  const onPedestal = Math.max(deviation, (level - darkest) / 3) < MOST_PEDESTAL_SPREAD * Math.abs(level);
  const floor = { level, deviation };
  return isSpot && (onPedestal || isNoise(border, floor, peak)) ? floor : null;
}

interface BorderPixel {
  value: number;
  /** The pixels opposite, through the origin and through the middle. They differ where a side is even. */
  opposites: number[];
}

/** Once around, in order. */
function borderOf(weights: Weights): BorderPixel[] {
  const { width, height, values } = weights;
  const along = (count: number, index: (step: number) => number): number[] =>
    Array.from({ length: count - 1 }, (_, step) => index(step));
  // The first pixel of an even side has no opposite, and stands for itself.
  const mirrored = (place: number, size: number): number =>
    (place === 0 && size % 2 === 0 ? -1 : 1) * ((size >> 1) - place);
  const half = [...along(width, (step) => step), ...along(height, (step) => step * width + width - 1)];
  return [...half, ...half.map((i) => values.length - 1 - i)].map((i) => ({
    value: values[i],
    opposites: [
      weightAt(weights, mirrored(i % width, width), mirrored(Math.floor(i / width), height)),
      values[values.length - 1 - i],
    ],
  }));
}

/** Diffraction rings are rough too, but they are symmetric, or else small positive fractions. */
function isNoise(border: BorderPixel[], { level, deviation }: Floor, peak: number): boolean {
  const share = (test: (pixel: BorderPixel, i: number) => boolean): number =>
    border.filter(test).length / border.length;
  const differs = (a: number, b: number): boolean => Math.abs(a - b) > deviation / 4;
  const rough = share(({ value }, i) => differs(value, border[(i + 1) % border.length].value)) > 0.5;
  const symmetric = share(({ value, opposites }) => opposites.every((other) => differs(value, other))) < 0.2;
  const faintTail = level < 3 * deviation && border.every(({ value }) => value > 0 && !Number.isInteger(value));
  // Less than this is the rounding of a computed kernel.
  return deviation > 1e-6 * peak && rough && !symmetric && !faintTail;
}

/** Less the floor's level, and zero wherever nothing nearby stands clear of its noise. */
export function withoutFloor({ width, height, values }: Weights, { level, deviation }: Floor): Weights {
  const signal = { width, height, values: values.map((value) => value - level) };
  const around = (of: Weights, x: number, y: number, reach: number): number[] => {
    const side = 2 * reach + 1;
    return Array.from(weightsFrom(side, side, (dx, dy) => weightAt(of, x + dx, y + dy)).values);
  };
  const lit = weightsFrom(width, height, (x, y) => {
    // The brightest is left out, so that a hot pixel does not count. 1.5 deviations are over 5 for a mean of eight.
    const others = around(signal, x, y, 1).sort((a, b) => b - a);
    return Number(mean(others.slice(1)) > 1.5 * deviation);
  });
  // A bead may be smaller than a pixel.
  if (sum(lit.values) === 0) lit.values[values.indexOf(values.reduce((a, b) => Math.max(a, b)))] = 1;
  return weightsFrom(width, height, (x, y) =>
    sum(around(lit, x, y, 1)) > 0 ? Math.max(0, weightAt(signal, x, y)) : 0,
  );
}
