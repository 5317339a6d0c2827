import { kernelOf } from '../core/psf.ts';
import { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createRestorer, type Recipe } from '../methods/restorer.ts';
import { createFrameReader } from '../operators/frames.ts';
import { gridFor } from '../operators/grid.ts';
import { batchesOf, type FrameRange, prefetched } from './batches.ts';
import { type Problem, psfOf } from './problem.ts';
import { type Cutting, createStage, cutObserved } from './stage.ts';
import { createStitcher } from './stitch.ts';
import { sideWithin, type Tile, tilesOf } from './tiles.ts';

export interface StackTask {
  problem: Problem;
  /** Null leaves the frames as they would be restored from, which with `degrade` is blurred. */
  recipe: Recipe | null;
  tileSide?: number;
}

/** Resolves once the work is on its way. The result follows later. */
type Worker = (cutting: Cutting) => Promise<{ result: Promise<Float32Array> }>;

/**
 * Yields the restored frames of the problem's own channel in constant memory: several at a time, or a large one in
 * bands of rows. If the device is replaced, it goes on from the frame that it had reached.
 */
export async function* restoreStack(
  firstJob: Job,
  task: StackTask,
  range: FrameRange,
  onTile?: (share: number) => void,
): AsyncGenerator<Float32Array> {
  const { width, height } = task.problem.source.info;
  const pixels = width * height;
  let [job, yielded, reported] = [firstJob, 0, 0];
  while (yielded < range.count * pixels) {
    const whole = Math.floor(yielded / pixels);
    let [repeated, reached] = [yielded - whole * pixels, whole];
    const onFrames = (frames: number): void => {
      reached += frames;
      if (reached > reported) onTile?.((reached - reported) / range.count);
      reported = Math.max(reported, reached);
    };
    try {
      const rest = { first: range.first + whole, count: range.count - whole };
      for await (const piece of restoreOnDevice(job, task, rest, onFrames)) {
        const fresh = piece.subarray(repeated);
        repeated -= piece.length - fresh.length;
        yielded += fresh.length;
        if (fresh.length > 0) yield fresh;
      }
      return;
    } catch (error) {
      job = await job.successor(error);
    }
  }
}

/** While the GPU works on one piece, the next is read and the last is read back and written. */
async function* restoreOnDevice(
  job: Job,
  { problem, recipe, tileSide }: StackTask,
  range: FrameRange,
  onFrames: (frames: number) => void,
): AsyncGenerator<Float32Array> {
  const { source, settings } = problem;
  const tiles = tilesOf(source.info, kernelOf(recipe?.psf ?? psfOf(problem)), sideWithin(job.gpu, tileSide));
  const tileCount = tiles.flat().length;
  const batches = batchesOf(range, source.info, tileCount > 1 ? 'singly' : job.gpu);
  const arena = new Arena(job.gpu);
  const results: Promise<Float32Array>[] = [];
  const stitch = createStitcher(source.info);
  const takeBand = async (row: Tile[]): Promise<Float32Array> => {
    const pieces = await Promise.all(results.splice(0, row.length));
    return tileCount > 1 ? stitch(row, pieces) : pieces[0];
  };
  let work: Worker | undefined;
  let waiting: Tile[] | undefined;
  try {
    let batch = 0;
    for await (const samples of prefetched(source, settings, batches)) {
      const { first, count } = batches[batch++];
      for (const row of tiles) {
        for (const { region } of row) {
          const cutting = await cutObserved(job, problem, [{ samples, channel: settings.channel, first }], region);
          work ??= createWorker(job, arena, { problem, recipe }, cutting, count);
          const { result } = await work(cutting);
          // A failure is reported when this piece's turn comes.
          result.catch(() => undefined);
          results.push(result);
          onFrames(count / tileCount);
          await job.checkpoint();
        }
        if (waiting) yield await takeBand(waiting);
        waiting = row;
      }
    }
    if (waiting) yield await takeBand(waiting);
  } finally {
    // Destroying a buffer that is being mapped would count as a GPU error.
    await Promise.allSettled(results);
    arena.dispose();
  }
}

function createWorker(job: Job, arena: Arena, { problem, recipe }: StackTask, like: Cutting, frames: number): Worker {
  if (!recipe) return async ({ samples }) => ({ result: Promise.resolve(new Float32Array(samples)) });
  const grid = gridFor(like.region, frames, kernelOf(recipe.psf), problem.kind);
  const stage = createStage(arena, grid, problem, like.sampleType);
  const restorer = stage.developed(arena, createRestorer(arena, grid, stage.observation, recipe));
  const readBack = createFrameReader(arena, grid, restorer.estimate);
  return async (cutting) => {
    await stage.load(job, cutting);
    await restorer.run(job);
    return { result: readBack(cutting.samples.length / (grid.width * grid.height)) };
  };
}
