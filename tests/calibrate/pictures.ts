// Pictures to survey: a bundled photograph, blurred and made noisy here.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filterInside } from '../../src/calibrate/filter.ts';
import { smoothingTaps } from '../../src/calibrate/spots.ts';
import { seededRandom } from '../../src/core/random.ts';
import type { PixelSource, Plane, Samples } from '../../src/core/stack.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf } from '../formats/blobs.ts';

export const FIRST = { channel: 0, position: 0 };

export function opened(path: string): Promise<PixelSource> {
  return openStack([blobOf(path, readFileSync(join(import.meta.dirname, '../..', path)))]);
}

export async function planeOf(source: PixelSource): Promise<Plane> {
  const { width, height } = source.info;
  return { width, height, values: Float32Array.from(await source.read(FIRST, 0, 1)) };
}

export const blurred = (plane: Plane, width = 3): Plane => filterInside(plane, smoothingTaps(width));

export function mapped(plane: Plane, change: (value: number, x: number, y: number) => number): Plane {
  const { width, values } = plane;
  return { ...plane, values: values.map((value, i) => change(value, i % width, Math.floor(i / width))) };
}

export function drawn(side: number, at: (x: number, y: number) => number): Plane {
  return mapped({ width: side, height: side, values: new Float32Array(side * side) }, (_, x, y) => at(x, y));
}

export function noisy(plane: Plane, sigma: number, seed = 1): Plane {
  const random = seededRandom(seed);
  return mapped(plane, (value) => value + sigma * random.normal());
}

export function sourceOf(...frames: { width: number; height: number; values: Samples }[]): PixelSource {
  const [{ width, height, values }] = frames;
  const sampleType = values.constructor.name.replace('Array', '').toLowerCase();
  const info = { width, height, frames: frames.length, channels: 1, colour: false, lossy: false, sampleType };
  return { info, indexed: Promise.resolve(info), read: async (_, frame) => frames[frame].values } as PixelSource;
}
