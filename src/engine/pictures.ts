// Sharp pictures for the networks to learn from.
import { crop, regionsOf } from '../calibrate/sample.ts';
import { InputError } from '../core/errors.ts';
import { seededRandom } from '../core/random.ts';
import type { NamedBlob, PixelSource, Plane, Region } from '../core/stack.ts';
import { median, quantiles } from '../core/statistics.ts';
import { openStack } from '../formats/open-stack.ts';
import { refusal } from '../formats/read-blob.ts';

/** Within `public`. */
export const BUNDLED_PICTURES = ['camera', 'chelsea', 'coffee', 'rocket'].map((name) => `pictures/${name}.png`);

/** 256 MiB of floats. Each file gets an equal share, though no less than one tile. */
const MOST_PIXELS = 2 ** 26;
const TILE_SIDE = 512;
const LUMA = [0.299, 0.587, 0.114];
const MOST_NOTICES = 5;

/** What was taken from one file, in its units. */
interface Reading {
  planes: Plane[];
  white: number;
}

/** Grey pictures from 0 to 1. `white` is what 1 was in the units of a typical file: 255 for 8 bits. */
export async function readPictures(
  files: NamedBlob[],
  mostPixels = MOST_PIXELS,
): Promise<{ pictures: Plane[]; white: number; notices: string[] }> {
  const readings: Reading[] = [];
  const strays: string[] = [];
  let [room, tried] = [mostPixels, 0];
  const ordered = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  for (; tried < ordered.length && room > 0; tried++) {
    try {
      const share = Math.max(TILE_SIDE ** 2, room / (ordered.length - tried));
      const reading = await readPicture(ordered[tried], share, tried);
      for (const { values } of reading.planes) {
        for (let i = 0; i < values.length; i++) values[i] /= reading.white;
        room -= values.length;
      }
      readings.push(reading);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      strays.push(error.message);
    }
  }
  if (readings.length === 0) throw new InputError(`There is no picture to learn from. ${strays[0] ?? ''}`.trim());

  const notices = strays.slice(0, MOST_NOTICES).map((cause) => `Passed over ${cause}`);
  if (strays.length > MOST_NOTICES) notices.push(`Passed over ${strays.length - MOST_NOTICES} more files.`);
  if (tried < files.length)
    notices.push(`The first ${tried} of the ${files.length} files are as many as training holds.`);
  const whites = readings.map(({ white }) => white).sort((a, b) => a - b);
  return { pictures: readings.flatMap(({ planes }) => planes), white: whites[whites.length >> 1], notices };
}

/** Whole frames while they fit in `share` pixels, spread through the stack, or else tiles from random places. */
async function readPicture(file: NamedBlob, share: number, seed: number): Promise<Reading> {
  const source = await openStack([file]);
  const { width, height, frames, sampleType } = await source.indexed;
  const count = Math.max(1, Math.min(frames, Math.floor(share / (width * height))));
  const random = seededRandom(seed, 8);
  const regions =
    width * height <= share
      ? [{ left: 0, top: 0, width, height }]
      : regionsOf({ width, height }, TILE_SIDE)
          .map((region) => ({ region, rank: random.uniform() }))
          .sort((a, b) => a.rank - b.rank)
          .slice(0, Math.floor(share / TILE_SIDE ** 2))
          .map(({ region }) => region);
  const planes: Plane[] = [];
  for (let i = 0; i < count; i++) planes.push(...(await readGrey(source, Math.floor((i * frames) / count), regions)));

  const usable = planes.filter(({ values }) => values.every(Number.isFinite));
  if (usable.length === 0) throw refusal(file, 'it has pixels that are NaN or infinite');
  // Only 8 bits say what white is. A 16-bit file may hold 12, and a float anything.
  const white = sampleType === 'uint8' ? 255 : median(usable.map(({ values }) => quantiles(values, [0.999])[0]));
  if (!(white > 0) || usable.every(({ values }) => values.every((value) => value === values[0])))
    throw refusal(file, 'it is blank');
  return { planes: usable, white };
}

async function readGrey(source: PixelSource, frame: number, regions: Region[]): Promise<Plane[]> {
  const { width, colour } = source.info;
  const planes = regions.map(({ width, height }) => ({ width, height, values: new Float32Array(width * height) }));
  for (const [channel, weight] of (colour ? LUMA : [1]).entries()) {
    const stored = { width, values: await source.read({ channel, position: 0 }, frame, 1) };
    for (const [r, region] of regions.entries()) {
      const [{ values: grey }, { values }] = [planes[r], crop(stored, region)];
      for (let i = 0; i < grey.length; i++) grey[i] += weight * values[i];
    }
  }
  return planes;
}
