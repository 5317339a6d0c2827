import { InputError } from '../core/errors.ts';
import type { Random } from '../core/random.ts';
import type { FramePairs } from '../core/scene.ts';
import type { Plane } from '../core/stack.ts';

/** A sharp picture to learn from. With what a camera `observed` of it, no blur is simulated. In a list, all have that or none. */
export type Example = Plane & { observed?: Float32Array };

const LEAST_PAIRED_SIDE = 16;

/** Squares from random places, turned and flipped at random, back to back. A small picture is mirrored to fit. */
export function randomCrops(pictures: Plane[], side: number, count: number, random: Random): Float32Array {
  const crops = new Float32Array(count * side * side);
  for (let crop = 0; crop < count; crop++) {
    const { width, height, values } = pictures[random.integer(pictures.length)];
    const [columns, rows] = [width, height].map((length) => {
      const start = random.integer(Math.max(1, length - side + 1));
      const places = Array.from({ length: side }, (_, i) => (start + i) % (2 * length));
      return (random.integer(2) ? places : places.reverse()).map((place) => Math.min(place, 2 * length - 1 - place));
    });
    const [across, down] = random.integer(2) ? [1, side] : [side, 1];
    for (const [y, row] of rows.entries()) {
      for (const [x, column] of columns.entries())
        crops[crop * side * side + y * down + x * across] = values[row * width + column];
    }
  }
  return crops;
}

/** The side of the largest squares, up to `most`, that `pairedCrops` can take from every one of these. */
export function pairedSide(pictures: Example[], most: number): number {
  const side = pictures.reduce((least, { width, height }) => Math.min(least, width, height), most);
  if (side < LEAST_PAIRED_SIDE) throw new InputError('The picture is too small both to learn from and to test on.');
  return side;
}

/** Squares from the same random places of the pictures and of what was observed. A real blur cannot be turned. */
export function pairedCrops(pictures: Example[], side: number, frames: number, random: Random): FramePairs {
  const [observed, truth] = [0, 1].map(() => new Float32Array(frames * side * side));
  for (let crop = 0; crop < frames; crop++) {
    const picture = pictures[random.integer(pictures.length)];
    const [left, top] = [picture.width, picture.height].map((length) => random.integer(length - side + 1));
    for (let y = 0; y < side; y++) {
      const [from, to] = [(top + y) * picture.width + left, (crop * side + y) * side];
      truth.set(picture.values.subarray(from, from + side), to);
      observed.set((picture.observed ?? picture.values).subarray(from, from + side), to);
    }
  }
  return { width: side, height: side, frames, observed, truth };
}

/** The bottom quarter of each picture is held out. */
export function splitPictures(pictures: Example[]): { training: Example[]; heldOut: Example[] } {
  const rows = ({ width, values, observed }: Example, from: number, to: number): Example => ({
    width,
    height: to - from,
    values: values.subarray(from * width, to * width),
    observed: observed?.subarray(from * width, to * width),
  });
  const cutOf = ({ height }: Plane): number => Math.floor(0.75 * height);
  return {
    training: pictures.map((picture) => rows(picture, 0, cutOf(picture) || 1)),
    heldOut: pictures.map((picture) => rows(picture, cutOf(picture), picture.height)),
  };
}
