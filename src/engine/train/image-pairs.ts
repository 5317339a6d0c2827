import { spread } from '../../calibrate/stored-frames.ts';
import { InputError } from '../../core/errors.ts';
import { channelsOf } from '../../core/raster.ts';
import type { Region } from '../../core/stack.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import type { Example } from '../../simulate/picture-crops.ts';
import type { Truth } from '../compare.ts';
import { type ImageProblem, targetOf } from '../problem.ts';
import { readRuns, stageExcerpt } from '../unroll/excerpt.ts';

const TILE_SIDE = 768;
const MOST_PIXELS = 2 ** 24;

/** An image and its truth as the methods get them, from 0 to 1: tiles from all through the stack, a channel each. */
export async function imagePairs(job: Job, problem: ImageProblem, truth: Truth): Promise<Example[]> {
  const stack = await problem.source.indexed;
  const { scale } = targetOf(problem);
  // Tiles that overlapped would let held-out rows into training.
  const [across, down] = [stack.width, stack.height].map((side) => Math.ceil(side / TILE_SIDE));
  const [width, height] = [Math.floor(stack.width / across), Math.floor(stack.height / down)];
  const all = across * down * stack.frames;
  const wanted = Math.min(all, Math.floor(MOST_PIXELS / (width * height * problem.channels.length)));
  const examples: Example[] = [];
  let last: { frame: number; runs: Awaited<ReturnType<typeof readRuns>> } | undefined;
  for (const tile of spread(wanted, all)) {
    const frame = Math.floor(tile / (across * down));
    if (last?.frame !== frame) last = { frame, runs: await readRuns(problem, frame) };
    const region: Region = {
      left: (tile % across) * width,
      top: (Math.floor(tile / across) % down) * height,
      width,
      height,
    };
    const subject = { ...last, problem, truth, region };
    const staged = await Arena.during(job.gpu, (arena) => stageExcerpt(job, arena, subject));
    for (let channel = 0; channel < channelsOf(staged.observed); channel++) {
      const [observed, values] = [staged.observed, staged.truth ?? staged.observed].map((raster) =>
        raster.values.subarray(channel * width * height, (channel + 1) * width * height).map((value) => value / scale),
      );
      if (values.some(Boolean)) examples.push({ width, height, values, observed });
    }
  }
  if (examples.length === 0)
    throw new InputError(`${truth.source.info.name}: it is blank, so there is nothing to learn from.`);
  return examples;
}
