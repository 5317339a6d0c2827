import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import type { Spot, SpotModel } from '../../localize/spot-model.ts';
import type { Recipe } from '../../methods/restorer.ts';
import { batchesOf, type FrameRange, prefetched } from '../batches.ts';
import type { SpikesProblem } from '../problem.ts';
import type { MovieCalibration } from './calibrate-movie.ts';
import { createRig } from './rig.ts';

/** Single-emitter fitting, or the peaks of a restoration, which a joint fit may then refine. */
export type Localizer = 'gaussian' | { finder: Recipe; refine: boolean };

const SECOND_LOOKS = 2;
/** Single-emitter fitting drops a spot that is this many times wider or narrower than the movie's spots may be. */
const WIDTH_TOLERANCE = 1.1;

/** Yields each batch's spots, with frames counted from the movie's first, in memory that does not grow. */
export async function* localizeStack(
  job: Job,
  problem: SpikesProblem,
  { model, correction }: MovieCalibration,
  localizer: Localizer,
  range: FrameRange,
): AsyncGenerator<{ spots: Spot[]; frames: number }> {
  const { source, settings } = problem;
  const arena = new Arena(job.gpu);
  try {
    const batches = batchesOf(range, source.info, job.gpu.adapter.software ? 'cpu' : 'gpu');
    const joint = localizer !== 'gaussian';
    const plan = { frames: batches[0].count, joint, correction, finder: joint ? localizer.finder : undefined };
    const { fitter, load } = createRig(arena, problem, plan);
    fitter.setModel(joint ? model : withoutBeliefs(model));
    const isPlausible = ({ x, y, width, variances }: Spot): boolean =>
      Math.min(x, y, source.info.width - 1 - x, source.info.height - 1 - y) >= -0.5 &&
      (joint ||
        Math.abs(Math.log(width) - model.width.mean) <
          Math.log(WIDTH_TOLERANCE) + 2 * Math.hypot(model.width.deviation, Math.sqrt(variances.width)));

    let batch = 0;
    for await (const samples of prefetched(source, settings, batches)) {
      const { first, count } = batches[batch++];
      await load(job, samples);
      if (!joint || localizer.refine) await fitter.settle(job);
      for (let look = 0; joint && localizer.refine && look < SECOND_LOOKS; look++) {
        await fitter.lookAgain(job);
        await fitter.settle(job);
      }
      const spots = (await fitter.spots(job)).filter((spot) => spot.frame < count && isPlausible(spot));
      yield { spots: spots.map((spot) => ({ ...spot, frame: first + spot.frame })), frames: count };
    }
  } finally {
    arena.dispose();
  }
}

/** Priors so broad that the fit is one of maximum likelihood. */
function withoutBeliefs(model: SpotModel): SpotModel {
  const vague = { ...model.brightness[0], share: 0.5, deviation: 5 };
  return { ...model, width: { ...model.width, deviation: 0.5 }, brightness: [vague, vague] };
}
