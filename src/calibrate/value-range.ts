import { type StoredFrame, spread, strideFor } from './stored-frames.ts';

export interface ValueRange {
  /** The least and greatest finite values; both 0 if there are none. */
  extent: [number, number];
  hasGaps: boolean;
  /** The step that the values were rounded to, in whatever units they now have. 0 if too few differ to tell. */
  quantum: number;
  /** Whether values pile up at each end of the extent, as they do where they were cut off. */
  clipped: [boolean, boolean];
}

const SCANNED_PIXELS = 2 ** 20;
/** A prime, so that the pixels do not keep to a few columns. */
const SORTED_PIXELS = 10_007;
/** Fewer different values than this are a drawing or a mask, whose steps are not rounding. */
const FEWEST_LEVELS = 12;
/** The count at an end is compared with the mean count of this many levels beside it. */
const NEIGHBOURS = 3;
const SMALLEST_PILE = 6;
/** How many times the count of its neighbours a pile has. A JPEG spreads a pile over them. */
const PILE = { exact: 1.5, lossy: 0.7 };

export function valueRange(frames: StoredFrame[], lossy: boolean): ValueRange {
  const { seen, hasGaps } = finiteSample(frames);
  if (seen.length === 0) return { extent: [0, 0], hasGaps, quantum: 0, clipped: [false, false] };
  let [low, high] = [seen[0], seen[0]];
  for (let i = 0; i < seen.length; i++) {
    if (seen[i] < low) low = seen[i];
    if (seen[i] > high) high = seen[i];
  }
  const quantum = quantumOf(seen);
  const pile = lossy ? PILE.lossy : PILE.exact;
  const clipped = (end: number) => quantum > 0 && pilesUp(seen, end, quantum, pile);
  return { extent: [low, high], hasGaps, quantum, clipped: [clipped(low), clipped(high)] };
}

function finiteSample(frames: StoredFrame[]): { seen: Float64Array; hasGaps: boolean } {
  const stride = strideFor(frames[0], SCANNED_PIXELS / frames.length);
  const seen = new Float64Array(frames.length * Math.ceil(frames[0].values.length / stride));
  let count = 0;
  for (const { values } of frames) {
    for (let i = 0; i < values.length; i += stride) if (Number.isFinite(values[i])) seen[count++] = values[i];
  }
  return { seen: seen.subarray(0, count), hasGaps: count < seen.length };
}

function pilesUp(seen: Float64Array, end: number, quantum: number, pile: number): boolean {
  let [at, beside] = [0, 0];
  for (let i = 0; i < seen.length; i++) {
    if (seen[i] === end) at++;
    else if (Math.abs(seen[i] - end) < (NEIGHBOURS + 0.5) * quantum) beside++;
  }
  const expected = beside / NEIGHBOURS;
  return at >= SMALLEST_PILE + pile * expected + 3 * Math.sqrt(expected);
}

function quantumOf(seen: Float64Array): number {
  const some = spread(Math.min(seen.length, SORTED_PIXELS), seen.length).map((i) => seen[i]);
  const levels = Float64Array.from(new Set(some)).sort();
  if (levels.length < FEWEST_LEVELS) return 0;
  return levels.subarray(1).reduce((least, level, i) => Math.min(least, level - levels[i]), Number.POSITIVE_INFINITY);
}
