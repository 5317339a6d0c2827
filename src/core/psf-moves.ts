import { InputError } from './errors.ts';
import { kernelOf, MAX_PSF_SIZE, measuredPsf, type Psf } from './psf.ts';
import { centroidOf, cropped, type Weights, weightAt, weightsFrom } from './psf-weights.ts';
import { sum } from './statistics.ts';
import type { Point } from './view.ts';

/** `horizontal` swaps left and right. `both` is a turn of 180°, which makes a correlation kernel a convolution's. */
export type Flip = 'both' | 'horizontal' | 'vertical';

export const SIGNS: Record<Flip, Point> = {
  both: { x: -1, y: -1 },
  horizontal: { x: -1, y: 1 },
  vertical: { x: 1, y: -1 },
};

/** Mirrored about the origin. A PSF that this leaves as it is comes back as the same object. */
export function flipped(psf: Psf, flip: Flip = 'both'): Psf {
  if (psf.kind === 'motion') return flip === 'both' ? psf : { ...psf, angle: (180 - (psf.angle % 180)) % 180 };
  const kernel = kernelOf(psf);
  const { x: signX, y: signY } = SIGNS[flip];
  // An even side has one more pixel before its origin than after, so its mirror image needs the next odd size.
  const side = (size: number, sign: number): number => (sign < 0 ? size | 1 : size);
  const mirrored = weightsFrom(side(kernel.width, signX), side(kernel.height, signY), (x, y) =>
    weightAt(kernel, signX * x, signY * y),
  );
  const same =
    mirrored.values.length === kernel.values.length &&
    mirrored.values.every((value, i) => Math.abs(value - kernel.values[i]) < 1e-12);
  return same ? psf : measuredPsf(mirrored, 'The flipped PSF');
}

/** With its centroid on the origin's pixel. It moves by whole pixels, since interpolation would blur a sharp kernel. */
export function centred(psf: Psf): Psf {
  const kernel = kernelOf(psf);
  const { x, y } = centroidOf(kernel);
  // An even box is half a pixel off either way, and stays.
  const whole = (offset: number): number => Math.round(offset * (1 - 1e-9));
  if (whole(x) === 0 && whole(y) === 0) return psf;
  const moved = withOriginAt(kernel, { x: whole(x), y: whole(y) });
  if (Math.abs(sum(moved.values) - 1) > 0.01) {
    throw new InputError(`The PSF cannot be centred, since it would then be over ${MAX_PSF_SIZE} pixels across.`);
  }
  return measuredPsf(moved, 'The centred PSF');
}

/** Moves what lies at `point` to the origin. A fraction of a pixel is interpolated by a cubic, which adds no width. */
export function withOriginAt(weights: Weights, point: Point): Weights {
  const side = (size: number, offset: number): number =>
    Math.min(MAX_PSF_SIZE, (size | 1) + 2 * Math.ceil(Math.abs(offset)) + 2);
  const [width, height] = [side(weights.width, point.x), side(weights.height, point.y)];
  const across = weightsFrom(width, weights.height, (x, y) => cubic((at) => weightAt(weights, at, y), x + point.x));
  return cropped(weightsFrom(width, height, (x, y) => cubic((at) => weightAt(across, x, at), y + point.y)));
}

/** Catmull-Rom. */
function cubic(sample: (at: number) => number, place: number): number {
  const below = Math.floor(place);
  const t = place - below;
  const [a, b, c, d] = [sample(below - 1), sample(below), sample(below + 1), sample(below + 2)];
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}
