// Files for the app to open, and a reader for those that it writes.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DEFAULT_SETTINGS, type Settings } from '../../src/core/settings.ts';
import type { StackInfo } from '../../src/core/stack.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { encodeSettings } from '../../src/formats/settings-file.ts';
import { type TiffLayout, writeFloatTiff } from '../../src/formats/tiff/write.ts';
import { type MovieSpec, simulatePairs } from '../../src/simulate/movies.ts';

export interface TestFile {
  name: string;
  bytes: Uint8Array;
}

/** Small, bright and not square. */
export const MOVIE: MovieSpec = {
  kind: 'spikes',
  width: 40,
  height: 28,
  frames: 6,
  count: 5,
  psf: { kind: 'gaussian', sigma: 1 },
  noise: 1,
  seed: 7,
};
export const BACKGROUND = 100;

const pairs = simulatePairs(MOVIE, 0, MOVIE.frames);
export const OBSERVED = Uint16Array.from(pairs.observed, (value) => Math.round(value + BACKGROUND));
export const TRUTH = pairs.truth;

export function frameOf(values: ArrayLike<number>, frame: number): number[] {
  const pixels = MOVIE.width * MOVIE.height;
  return Array.from(values).slice(frame * pixels, (frame + 1) * pixels);
}

export function brightest(frame: number[]): { x: number; y: number; value: number } {
  const value = Math.max(...frame);
  const index = frame.indexOf(value);
  return { x: index % MOVIE.width, y: Math.floor(index / MOVIE.width), value };
}

export async function tiffFile(
  name: string,
  planes: Uint16Array | Float32Array = OBSERVED,
  layout: Partial<TiffLayout> = {},
): Promise<TestFile> {
  const sampleType = planes instanceof Uint16Array ? 'uint16' : 'float32';
  const pieces: Uint8Array[] = [];
  for await (const piece of writeFloatTiff(
    { ...MOVIE, depth: 1, channels: 1, pixelSizeNm: 100, sampleType, ...layout },
    [planes],
  ))
    pieces.push(piece);
  return { name, bytes: Buffer.concat(pieces) };
}

export function textFile(name: string, text: string): TestFile {
  return { name, bytes: Buffer.from(text) };
}

export function settingsFile(chosen: Partial<Settings>): TestFile {
  return textFile('settings.json', encodeSettings({ ...DEFAULT_SETTINGS, ...chosen }));
}

export function projectFile(path: string): TestFile {
  return { name: basename(path), bytes: readFileSync(join(import.meta.dirname, '../..', path)) };
}

/** Dropped with a stack, a model keeps its network from training. */
export const MODELS = {
  bd2n2: projectFile('public/models/spikes-bd2n2.safetensors'),
  drnn: projectFile('public/models/spikes-drnn.safetensors'),
};

export async function readTiff(bytes: Uint8Array): Promise<{ info: StackInfo; values: ArrayLike<number> }> {
  const source = await openStack([new File([Uint8Array.from(bytes)], 'written.tif')]);
  const info = await source.indexed;
  return { info, values: await source.read(DEFAULT_SETTINGS, 0, info.frames) };
}
