// Frames that may be far too large to convert or to visit whole, and ways to look at a little of them.
import type { PixelSource, Region, Samples, Series } from '../core/stack.ts';
import { clamp } from '../core/statistics.ts';
import { readUsable } from './usable-frames.ts';

export interface StoredFrame {
  width: number;
  height: number;
  values: Samples;
}

/** Frames beyond the fewest are read only while they stay within this many pixels in all. */
const READ_PIXELS = 2 ** 23;

/** Up to `most` usable frames of each series, from all through the stack. */
export async function readSpread(
  source: PixelSource,
  series: Series[],
  most: number,
  fewest = 1,
): Promise<StoredFrame[]> {
  const { width, height, frames: total } = await source.indexed;
  const count = Math.min(total, clamp(Math.floor(READ_PIXELS / (width * height * series.length)), fewest, most));
  const reads = series.map((one) => readUsable(source, one, spread(count, total)));
  return (await Promise.all(reads)).flat().map((values) => ({ width, height, values }));
}

/** The middles of `count` equal parts of 0 to `length`. */
export function spread(count: number, length: number): number[] {
  return Array.from({ length: count }, (_, i) => Math.floor(((i + 0.5) * length) / count));
}

/** About `most` squares of a grid, from all over a frame. A frame smaller than `side` gives what it has. */
export function patchesOf(frame: StoredFrame, side: number, most: number): Region[] {
  const [width, height] = [Math.min(side, frame.width), Math.min(side, frame.height)];
  const [columns, rows] = [Math.floor(frame.width / width), Math.floor(frame.height / height)];
  const across = clamp(Math.round(Math.sqrt((most * columns) / rows)), 1, Math.min(columns, Math.ceil(most)));
  const down = clamp(Math.round(most / across), 1, rows);
  return spread(down, rows).flatMap((row) =>
    spread(across, columns).map((column) => ({ left: column * width, top: row * height, width, height })),
  );
}

/** A step that visits at most `most` pixels, and does not keep to a few columns. */
export function strideFor({ width, height }: StoredFrame, most: number): number {
  const commonFactor = (a: number, b: number): number => (b === 0 ? a : commonFactor(b, a % b));
  let stride = Math.ceil((width * height) / most);
  while (commonFactor(stride, width) > 1) stride++;
  return stride;
}

/** Each pixel's mean over frames of one size. */
export function meanFrame(frames: StoredFrame[]): Float32Array {
  const means = new Float32Array(frames[0].values.length);
  for (const { values } of frames) for (let i = 0; i < means.length; i++) means[i] += values[i] / frames.length;
  return means;
}
