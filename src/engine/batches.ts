import type { PixelSource, Samples, Series, StackInfo } from '../core/stack.ts';
import type { Gpu } from '../gpu/gpu.ts';

/** Counts from 0. */
export interface FrameRange {
  first: number;
  count: number;
}

/** Enough to fill a large GPU, yet one layer takes only milliseconds on a small one. Work on the CPU takes less. */
const BATCH_PIXELS = { gpu: 2 ** 22, cpu: 2 ** 18, singly: 0 };
/** The margin and the padding cost most in tiny frames. */
const BORDER_ALLOWANCE = 8;

/**
 * Batches of nearly equal size, because the last takes as long as a full one. Given the `Gpu` that is to work on
 * them, they suit it, and shrink after it has run out of memory.
 */
export function batchesOf(
  { first, count }: FrameRange,
  { width, height }: Pick<StackInfo, 'width' | 'height'>,
  worker: Gpu | keyof typeof BATCH_PIXELS = 'gpu',
): FrameRange[] {
  const pixels = (width + BORDER_ALLOWANCE) * (height + BORDER_ALLOWANCE);
  const budget =
    typeof worker === 'string'
      ? BATCH_PIXELS[worker]
      : BATCH_PIXELS[worker.adapter.software ? 'cpu' : 'gpu'] * worker.memoryShare;
  const most = Math.max(1, Math.floor(budget / pixels));
  const size = Math.ceil(count / Math.ceil(count / most));
  return Array.from({ length: Math.ceil(count / size) }, (_, i) => ({
    first: first + i * size,
    count: Math.min(size, count - i * size),
  }));
}

export function prefetched(source: PixelSource, series: Series, batches: FrameRange[]): AsyncGenerator<Samples> {
  return oneAhead(batches, ({ first, count }) => source.read(series, first, count));
}

/** Reads one batch ahead of the caller. */
export async function* oneAhead<T>(batches: FrameRange[], read: (batch: FrameRange) => Promise<T>): AsyncGenerator<T> {
  let waiting: Promise<T> | undefined;
  for (const batch of batches) {
    const ready = waiting;
    waiting = read(batch);
    // A failure is reported when this batch's turn comes.
    waiting.catch(() => undefined);
    if (ready) yield await ready;
  }
  if (waiting) yield await waiting;
}
