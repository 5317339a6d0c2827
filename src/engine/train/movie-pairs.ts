// BD²N², section 3: a few frames of the movie itself, with their fitted molecules as the targets.
import { withoutBackground } from '../../calibrate/background.ts';
import { crop, joined } from '../../calibrate/sample.ts';
import { spread } from '../../calibrate/stored-frames.ts';
import { readUsable } from '../../calibrate/usable-frames.ts';
import { InputError } from '../../core/errors.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { Plane } from '../../core/stack.ts';
import { clamp } from '../../core/statistics.ts';
import type { Job } from '../../gpu/job.ts';
import { addSources, emptyPlane } from '../../simulate/camera.ts';
import { calibrateMovie } from '../localize/calibrate-movie.ts';
import { localizeStack } from '../localize/localize-stack.ts';
import { localizerFor } from '../localize/localizer.ts';
import { overviewOf } from '../overview.ts';
import type { SpikesProblem } from '../problem.ts';
import { busiestPlace, squareAround } from '../unroll/excerpt.ts';

const SIDE = 128;
/** The paper takes 50 frames. */
const MOST = { frames: 50, pixels: { hardware: 2 ** 19, software: 2 ** 17 } };

/** Frames from all through the movie, in its order. Of a large field, only the busiest square. */
export async function moviePairs(
  job: Job,
  problem: SpikesProblem,
  say: (note: string) => void,
): Promise<FramePairs & { molecules: number }> {
  const { source, settings, background } = problem;
  const stack = await source.indexed;
  say('Calibrating the fit on the movie…');
  const calibration = await calibrateMovie(job, problem);
  const localizer = await localizerFor(job, problem, calibration, { method: 'fista', refine: true });
  const [glimpse] = await readUsable(source, settings, spread(Math.min(3, stack.frames), stack.frames));
  const region = squareAround(busiestPlace(overviewOf(stack, glimpse), SIDE), SIDE, stack);
  const { left, top, width, height } = region;
  const room = Math.floor(MOST.pixels[job.gpu.adapter.software ? 'software' : 'hardware'] / (width * height));
  const frames = spread(clamp(Math.min(room, MOST.frames), 1, stack.frames), stack.frames);

  const pairs: Plane[][] = [];
  let molecules = 0;
  for (const [i, first] of frames.entries()) {
    say(`Localizing frame ${i + 1} of ${frames.length}…`);
    const batches = localizeStack(job, problem, calibration, localizer, { first, count: 1 }, region);
    for await (const { spots, passedOver } of batches) {
      if (passedOver.frames > 0) continue;
      const values = new Float32Array(await source.read(settings, first, 1));
      const observed = crop(withoutBackground(background, { ...stack, values }), region);
      if (!observed.values.every(Number.isFinite)) continue;
      const target = emptyPlane(width, height);
      addSources(
        target,
        spots.map(({ x, y, brightness }) => ({ x: x - left, y: y - top, brightness })),
      );
      pairs.push([observed, target]);
      molecules += spots.length;
    }
  }
  if (molecules === 0)
    throw new InputError(`${stack.name}: no molecules were found, so there is nothing to learn from.`);
  const [observed, truth] = [0, 1].map((side) => joined(pairs.map((pair) => pair[side])));
  return { width, height, frames: pairs.length, observed, truth, molecules };
}
