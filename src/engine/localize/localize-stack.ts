import { backToBack, isBlank, readEach } from '../../calibrate/usable-frames.ts';
import { InputError } from '../../core/errors.ts';
import type { Region, Samples } from '../../core/stack.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import type { Spot } from '../../localize/spot-model.ts';
import { batchesOf, type FrameRange, oneAhead } from '../batches.ts';
import type { SpikesProblem } from '../problem.ts';
import { wholeOf } from '../tiles.ts';
import type { MovieCalibration } from './calibrate-movie.ts';
import type { Localizer } from './localizer.ts';
import { createWindowLocalizer, tilesFor } from './window-localizer.ts';

export interface LocalizedBatch {
  /** In order of frame, counted from the movie's first. */
  spots: Spot[];
  /** How many frames further the run is. */
  frames: number;
  /** Frames that are damaged or blank, and fits that failed or, in single-emitter fitting, are not of one spot. */
  passedOver: { frames: number; spots: number };
}

/** The usable frames of a batch, back to back, with their numbers. */
interface Usable {
  samples: Samples;
  numbers: number[];
  /** Of all its frames. */
  count: number;
}

/** Streams, in memory that does not grow. A frame's spots do not depend on the range. */
export async function* localizeStack(
  job: Job,
  problem: SpikesProblem,
  calibration: MovieCalibration,
  localizer: Localizer,
  range: FrameRange,
  region?: Region | null,
): AsyncGenerator<LocalizedBatch> {
  if (range.count === 0) return;
  const { info } = problem.source;
  const tiles = tilesFor(problem, region ?? wholeOf(info));
  const batches = batchesOf(range, info, job.gpu);
  const arena = new Arena(job.gpu);
  try {
    const plan = { size: tiles[0].region, frames: batches[0].count };
    const { localize } = createWindowLocalizer(arena, problem, calibration, localizer, plan);
    for await (const { samples, numbers, count } of oneAhead(batches, (batch) => readBatch(problem, batch))) {
      const passedOver = { frames: count - numbers.length, spots: 0 };
      const found: Spot[][] = [];
      for (const tile of numbers.length > 0 ? tiles : []) {
        const { spots, bad } = await localize(job, samples, tile);
        for (const spot of spots) spot.frame = numbers[spot.frame];
        found.push(spots);
        passedOver.spots += bad.length;
      }
      const spots = found.length === 1 ? found[0] : found.flat().sort((a, b) => a.frame - b.frame);
      yield { spots, frames: count, passedOver };
    }
  } finally {
    arena.dispose();
  }
}

async function readBatch({ source, settings }: SpikesProblem, { first, count }: FrameRange): Promise<Usable> {
  const pixels = source.info.width * source.info.height;
  const wanted = Array.from({ length: count }, (_, i) => first + i);
  const whole = await source.read(settings, first, count).catch((error) => {
    if (!(error instanceof InputError)) throw error;
  });
  const frames = whole
    ? wanted.map((_, i) => whole.subarray(i * pixels, (i + 1) * pixels))
    : await readEach(source, settings, wanted);
  const usable = frames.flatMap((frame, i) => (frame && !isBlank(frame) ? { frame, number: first + i } : []));
  const numbers = usable.map(({ number }) => number);
  if (whole && usable.length === count) return { samples: whole, numbers, count };
  return {
    samples: usable.length > 0 ? backToBack(usable.map(({ frame }) => frame)) : new Uint8Array(),
    numbers,
    count,
  };
}
