import type { Samples, StackInfo } from '../core/stack.ts';
import { writeFloatTiff } from '../formats/tiff/write.ts';
import type { Job } from '../gpu/job.ts';
import type { Recipe } from '../methods/restorer.ts';
import type { FrameRange } from './batches.ts';
import type { Problem } from './dataset.ts';
import { restoreStack } from './restore-stack.ts';

/** The bytes of a float32 TIFF of restored frames, with one channel for each task. */
export function restoredTiff(
  job: Job,
  tasks: { problem: Problem; recipe: Recipe }[],
  range: FrameRange,
  onProgress?: (frames: number) => void,
): AsyncGenerator<Uint8Array> {
  const channels = tasks.map(({ problem: { source, settings, background }, recipe }) =>
    restoreStack(job, { source, series: settings, range, background, recipe }),
  );
  return tiffOf(tasks[0].problem.source.info, range, channels, onProgress);
}

/** Each channel yields the frames of `range` in the same batches. */
export function tiffOf(
  stack: StackInfo,
  range: FrameRange,
  channels: AsyncGenerator<Samples>[],
  onProgress?: (frames: number) => void,
): AsyncGenerator<Uint8Array> {
  const pixels = stack.width * stack.height;
  async function* planes(): AsyncGenerator<Float32Array> {
    try {
      for (let done = 0; done < range.count; ) {
        const batches: Samples[] = [];
        for (const channel of channels) batches.push((await channel.next()).value);
        yield interleaved(batches, pixels);
        done += batches[0].length / pixels;
        onProgress?.(done);
      }
    } finally {
      for (const channel of channels) await channel.return(undefined);
    }
  }
  // A range that starts inside a z-stack has no whole volumes.
  const depth = range.first % stack.depth === 0 ? stack.depth : 1;
  return writeFloatTiff(
    { ...stack, frames: range.count, depth, channels: channels.length, sampleType: 'float32' },
    planes(),
  );
}

function interleaved(batches: Samples[], pixels: number): Float32Array {
  if (batches.length === 1 && batches[0] instanceof Float32Array) return batches[0];
  const planes = new Float32Array(batches.length * batches[0].length);
  for (let plane = 0; plane * pixels < planes.length; plane++) {
    const start = Math.floor(plane / batches.length) * pixels;
    planes.set(batches[plane % batches.length].subarray(start, start + pixels), plane * pixels);
  }
  return planes;
}
