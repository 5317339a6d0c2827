import type { Random } from '../core/random.ts';
import type { Plane } from '../core/stack.ts';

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

/** The bottom quarter of each picture is held out. */
export function splitPictures(pictures: Plane[]): { training: Plane[]; heldOut: Plane[] } {
  const rows = ({ width, values }: Plane, from: number, to: number): Plane => ({
    width,
    height: to - from,
    values: values.subarray(from * width, to * width),
  });
  const cutOf = ({ height }: Plane): number => Math.floor(0.75 * height);
  return {
    training: pictures.map((picture) => rows(picture, 0, cutOf(picture) || 1)),
    heldOut: pictures.map((picture) => rows(picture, cutOf(picture), picture.height)),
  };
}
