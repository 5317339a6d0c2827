import { InputError } from '../../core/errors.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { PixelSource } from '../../core/stack.ts';
import type { TrainingChoices } from '../../core/training-choices.ts';
import type { Job } from '../../gpu/job.ts';
import { emptyTarget } from '../../methods/unrolled/train.ts';
import { readPairs } from '../pairs.ts';
import type { SpikesProblem } from '../problem.ts';
import { requestFor, simulatedBatch, type TrainingRequest, train, untrainedModel } from '../training.ts';
import { tintsFor } from '../unroll/tints.ts';
import { type Course, NO_TRUTH, SAMPLE_FRAMES } from './course.ts';
import { moviePairs } from './movie-pairs.ts';
import { type Split, someFrames, splitRows } from './split-pairs.ts';

/** No run has this many steps, so none learns from this batch. */
const HELD_OUT_BATCH = 2 ** 30;
const HELD_OUT_SHARE = 0.2;

export async function spikesCourse(
  job: Job,
  problem: SpikesProblem,
  { method, data, steps, rate }: TrainingChoices,
  { truth, say }: { truth?: PixelSource; say(note: string): void },
): Promise<Course> {
  const request = requestFor(method, problem);
  const { training, heldOut, words } =
    data === 'pairs'
      ? await ownPairs(problem, request, truth)
      : data === 'movie'
        ? await ownMovie(job, problem, say)
        : simulated(request);
  const samples = { training: someFrames(training, 0, SAMPLE_FRAMES), heldOut: someFrames(heldOut, 0, SAMPLE_FRAMES) };
  const empty = data === 'movie' ? emptyTarget(request.scene) : 0;
  const pairs =
    data === 'simulated' ? undefined : { ...training, truth: training.truth.map((value) => value || empty) };
  const options = { pairs, steps: steps ?? undefined, rate: (method === 'drnn' && rate) || undefined };
  return {
    data: words,
    notices: [],
    peak: [training, samples.heldOut].reduce((most, { truth }) => truth.reduce((a, b) => Math.max(a, b), most), 0),
    tints: tintsFor(problem),
    samples,
    async learn(job, from, report) {
      // BD²N²'s trainer reports its own start, which it chooses.
      if (!from && method === 'drnn') await report(untrainedModel(request, options));
      await train(job, request, { ...options, from, onProgress: report });
    },
  };
}

type Data = Split & { words: string };

function simulated(request: TrainingRequest): Data {
  return {
    training: simulatedBatch(request, request.method === 'drnn' ? 0 : 1, SAMPLE_FRAMES),
    heldOut: simulatedBatch(request, HELD_OUT_BATCH, SAMPLE_FRAMES),
    words: 'simulated frames',
  };
}

/** The end of the stack is held out, since neighbouring frames share their molecules. */
async function ownPairs(problem: SpikesProblem, { method }: TrainingRequest, truth?: PixelSource): Promise<Data> {
  if (!truth) throw new InputError(NO_TRUTH);
  const { name, frames } = await problem.source.indexed;
  const read = (first: number, count: number, amount = method): Promise<FramePairs> =>
    readPairs(problem, truth, { first, count }, amount);
  const words = `${name} and its truth`;
  if (frames === 1) return { ...splitRows(await read(0, 1)), words };
  const kept = learntFrom(frames);
  return { training: await read(0, kept), heldOut: await read(kept, frames - kept, 'bd2n2'), words };
}

async function ownMovie(job: Job, problem: SpikesProblem, say: (note: string) => void): Promise<Data> {
  const pairs = await moviePairs(job, problem, say);
  const words = `${pairs.molecules} localizations in ${pairs.frames} of the frames of ${problem.source.info.name}`;
  if (pairs.frames === 1) return { ...splitRows(pairs), words };
  const kept = Math.max(learntFrom(pairs.frames), pairs.frames - SAMPLE_FRAMES);
  return { training: someFrames(pairs, 0, kept), heldOut: someFrames(pairs, kept, pairs.frames), words };
}

function learntFrom(frames: number): number {
  return frames - Math.ceil(HELD_OUT_SHARE * frames);
}
