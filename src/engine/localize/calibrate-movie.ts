import { hotPixelMap } from '../../calibrate/hot-pixels.ts';
import { steadyLight } from '../../calibrate/steady-light.ts';
import { readSpread, spread } from '../../calibrate/stored-frames.ts';
import { psfWidth } from '../../core/psf.ts';
import type { Samples } from '../../core/stack.ts';
import { clamp } from '../../core/statistics.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { learntFrom } from '../../localize/learn.ts';
import type { SpotModel } from '../../localize/spot-model.ts';
import type { SpikesProblem } from '../problem.ts';
import { createRig } from './rig.ts';

export interface MovieCalibration {
  model: SpotModel;
  /** What to add to the survey's background, which misses hot pixels and patches of haze, and is too high where no pixel is ever dark. */
  correction: Float32Array;
  hotPixels: number;
  /** How many the model was learnt from. */
  spots: number;
}

const SAMPLE = { spots: 2500, mostPixels: 2 ** 18 };
const FRAMES_FOR_STEADY_LIGHT = 48;
const ROUNDS = 6;

/** Makes the survey's rough figures exact, by fitting a sample of frames and learning from the fit, in turns. */
export function calibrateMovie(job: Job, problem: SpikesProblem): Promise<MovieCalibration> {
  return Arena.during(job.gpu, async (arena) => {
    const { source, settings, calibration, background } = problem;
    const { psf, noise } = calibration.scene;
    const history = await readSpread(source, [settings], FRAMES_FOR_STEADY_LIGHT);
    const hot = hotPixelMap(history, noise.sigma);
    const steady = steadyLight(history, background, hot, noise, psfWidth(psf)).map((level, i) => level + hot[i]);
    const { samples, frames } = await sampleOf(problem);
    const { grid, fitter, load } = createRig(arena, problem, { frames, joint: true, correction: steady });
    let model = firstGuess(problem);
    let spots = 0;
    fitter.setModel(model);
    await load(job, samples);
    const before = await fitter.meanBackground();
    for (let round = 0; round < ROUNDS; round++) {
      await fitter.settle(job);
      const found = await fitter.spots(job);
      // The first round has not yet seen what its candidates missed.
      if (round > 0) model = learntFrom(found, model, grid);
      spots = found.length;
      fitter.setModel(model);
      await fitter.lookAgain(job);
    }
    const correction = (await fitter.meanBackground()).map((level, i) => level - before[i] + steady[i]);
    return { model, correction, spots, hotPixels: hot.reduce((count, excess) => count + Number(excess > 0), 0) };
  });
}

/** Broad on purpose: a prior that starts too dim would split every spot in two, and then be confirmed. */
function firstGuess({ calibration, survey }: SpikesProblem): SpotModel {
  const { psf, noise, sources } = calibration.scene;
  const mean = Math.log(sources.brightness);
  return {
    noise,
    level: survey.level,
    width: { mean: Math.log(psfWidth(psf)), deviation: 0.04 },
    brightness: [
      { share: 0.8, mean, deviation: Math.max(sources.spread, 0.4) },
      { share: 0.2, mean: mean - 0.5, deviation: 1 },
    ],
    density: Math.max(sources.density, 1e-3),
  };
}

async function sampleOf({
  source,
  settings,
  calibration,
}: SpikesProblem): Promise<{ samples: Samples; frames: number }> {
  const { width, height, frames: total } = source.info;
  const wanted = Math.min(SAMPLE.spots / calibration.scene.sources.density, SAMPLE.mostPixels);
  const frames = clamp(Math.round(wanted / (width * height)), 1, total);
  const planes = await Promise.all(spread(frames, total).map((frame) => source.read(settings, frame, 1)));
  const samples = new (planes[0].constructor as new (length: number) => Samples)(frames * width * height);
  for (const [i, plane] of planes.entries()) samples.set(plane, i * width * height);
  return { samples, frames };
}
