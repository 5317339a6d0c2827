import type { PixelSource, Plane, Region, Samples, Series } from '../core/stack.ts';
import { clamp, median } from '../core/statistics.ts';
import { type StoredFrame, spread } from './stored-frames.ts';
import { backToBack, readUsable } from './usable-frames.ts';

/** Frames from all through a stack, few enough to study on the CPU. */
export interface StackSample {
  frames: Plane[];
  /** The smallest step between values: 1 for whole numbers, otherwise 0. */
  quantum: number;
  /** Whether NaN or infinite pixels were met. Here they are replaced by their frame's median. */
  hasGaps: boolean;
}

const SAMPLE_PIXELS = 600_000;
const MOST_PIXELS = 2 ** 26;
const MOST_FRAMES = 128;
const FEWEST_FRAMES = 4;
const DETAIL_SIDE = 384;

export async function sampleStack(source: PixelSource, series: Series): Promise<StackSample> {
  const { width, height, frames: total, sampleType } = await source.indexed;
  const fewest = clamp(Math.floor(MOST_PIXELS / (width * height)), 1, FEWEST_FRAMES);
  const count = Math.min(total, clamp(Math.floor(SAMPLE_PIXELS / (width * height)), fewest, MOST_FRAMES));
  let hasGaps = false;
  const frames = (await readUsable(source, series, spread(count, total))).map((frame) => {
    const values = new Float32Array(frame);
    if (sampleType.startsWith('float') && !values.every(Number.isFinite)) {
      hasGaps = true;
      const typical = median(values.filter(Number.isFinite)) || 0;
      for (let p = 0; p < values.length; p++) if (!Number.isFinite(values[p])) values[p] = typical;
    }
    return { width, height, values };
  });
  return { frames, quantum: sampleType.startsWith('float') ? 0 : 1, hasGaps };
}

export function crop(plane: { width: number; values: Samples }, { left, top, width, height }: Region): Plane {
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const start = (top + y) * plane.width + left;
    values.set(plane.values.subarray(start, start + width), y * width);
  }
  return { width, height, values };
}

/** Regions of at most `side` pixels that cover a frame; the last in each direction overlaps its neighbour. */
export function regionsOf(frame: { width: number; height: number }, side: number): Region[] {
  const [width, height] = [Math.min(side, frame.width), Math.min(side, frame.height)];
  const starts = (whole: number, part: number): number[] =>
    Array.from({ length: Math.ceil(whole / part) }, (_, i) => Math.min(i * part, whole - part));
  return starts(frame.height, height).flatMap((top) =>
    starts(frame.width, width).map((left) => ({ left, top, width, height })),
  );
}

/** The part of a large field with the most fine detail, where noise and spots are then measured. */
export function busiestRegion(frames: StoredFrame[]): Region {
  const activity = ({ left, top, width, height }: Region): number => {
    let total = 0;
    for (const { values, width: pitch } of frames) {
      for (let y = top; y < top + height; y += 4) {
        for (let i = y * pitch + left + 2; i < y * pitch + left + width; i += 2)
          total += Math.abs(values[i] - values[i - 2]) || 0;
      }
    }
    return total;
  };
  const scored = regionsOf(frames[0], DETAIL_SIDE).map((region) => ({ region, score: activity(region) }));
  return scored.reduce((best, next) => (next.score > best.score ? next : best)).region;
}

export function extentOf(frames: Plane[]): [number, number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { values } of frames) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] < low) low = values[i];
      if (values[i] > high) high = values[i];
    }
  }
  return [low, high];
}

/** The values of planes of one size, back to back. */
export function joined(planes: Plane[]): Float32Array {
  return backToBack(planes.map(({ values }) => values));
}
