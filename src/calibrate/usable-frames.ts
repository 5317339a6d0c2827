// Long acquisitions hold the odd frame that is damaged, or was never exposed. One of those must not end a run.
import { InputError } from '../core/errors.ts';
import type { PixelSource, Samples, Series } from '../core/stack.ts';

/** No camera gives one value everywhere, or no number at all. */
export function isBlank(frame: Samples): boolean {
  const first = frame.find(Number.isFinite);
  return !frame.some((value) => value !== first && Number.isFinite(value));
}

/** Null for each frame that cannot be decoded. Throws if it is the file, and not a frame, that has failed. */
export async function readEach(source: PixelSource, series: Series, frames: number[]): Promise<(Samples | null)[]> {
  const read = await Promise.all(
    frames.map((frame) =>
      source.read(series, frame, 1).catch((error) => (error instanceof InputError ? null : Promise.reject(error))),
    ),
  );
  // A file that has vanished fails here too.
  if (read.every((frame) => frame === null)) await source.read(series, 0, 1);
  return read;
}

/** Those of the frames that can be decoded and show something; failing that, the stack's first. */
export async function readUsable(source: PixelSource, series: Series, frames: number[]): Promise<Samples[]> {
  const read = (await readEach(source, series, frames)).filter((frame) => frame !== null);
  const usable = read.filter((frame) => !isBlank(frame));
  return usable.length > 0 ? usable : read.length > 0 ? read : [await source.read(series, 0, 1)];
}

/** Frames of one size and type, back to back. */
export function backToBack<Values extends Samples>(frames: Values[]): Values {
  const { length, constructor: Type } = frames[0];
  const all = new (Type as new (length: number) => Values)(frames.length * length);
  for (const [i, frame] of frames.entries()) all.set(frame, i * length);
  return all;
}
