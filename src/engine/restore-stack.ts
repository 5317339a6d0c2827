import { type Background, driftsOf } from '../calibrate/background.ts';
import { kernelOf } from '../core/psf.ts';
import type { PixelSource, Series } from '../core/stack.ts';
import { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createRestorer, type Recipe } from '../methods/restorer.ts';
import { createFrameLoader, createFrameReader } from '../operators/frames.ts';
import { gridFor } from '../operators/grid.ts';
import { batchesOf, type FrameRange, prefetched } from './batches.ts';

export interface StackTask {
  source: PixelSource;
  series: Series;
  range: FrameRange;
  background: Background;
  recipe: Recipe;
}

/**
 * Yields the restored frames batch by batch, in constant memory. While the GPU works on one batch, the next is
 * read and uploaded and the last is read back and written.
 */
export async function* restoreStack(
  job: Job,
  { source, series, range, background, recipe }: StackTask,
): AsyncGenerator<Float32Array> {
  const arena = new Arena(job.gpu);
  let previous: Promise<Float32Array> | undefined;
  try {
    const batches = batchesOf(range, source.info, job.gpu.adapter.software);
    const grid = gridFor(source.info, batches[0].count, kernelOf(recipe.psf));
    const loader = createFrameLoader(arena, grid, source.info.sampleType, background.map);
    const restorer = createRestorer(arena, grid, loader.frames, recipe);
    const readBack = createFrameReader(arena, grid, restorer.estimate);

    for await (const samples of prefetched(source, series, batches)) {
      await loader.load(job, samples, driftsOf(background, samples));
      await restorer.run(job);
      const finished = previous;
      previous = readBack(samples.length / background.map.length);
      // A failure is reported when this batch's turn comes.
      previous.catch(() => undefined);
      if (finished) yield await finished;
      await job.checkpoint();
    }
    if (previous) yield await previous;
  } finally {
    // Destroying a buffer that is being mapped would count as a GPU error.
    await Promise.allSettled([previous]);
    arena.dispose();
  }
}
