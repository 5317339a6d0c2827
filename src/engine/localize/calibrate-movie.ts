import { hotPixelMap } from '../../calibrate/hot-pixels.ts';
import { busiestRegion } from '../../calibrate/sample.ts';
import { saturationOf } from '../../calibrate/saturation.ts';
import { steadyLight } from '../../calibrate/steady-light.ts';
import { readSpread, spread } from '../../calibrate/stored-frames.ts';
import { backToBack, readUsable } from '../../calibrate/usable-frames.ts';
import { psfWidth } from '../../core/psf.ts';
import type { Settings } from '../../core/settings.ts';
import type { Region, Samples, StackInfo } from '../../core/stack.ts';
import { clamp, median } from '../../core/statistics.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { learntFrom } from '../../localize/learn.ts';
import { learntProfile, radiusOf } from '../../localize/learn-profile.ts';
import { misfitsOf } from '../../localize/misfits.ts';
import { IDEAL_SHAPE, type SpotModel, usualBrightness } from '../../localize/spot-model.ts';
import type { SpikesProblem } from '../problem.ts';
import { checkLocalizable } from './localizer.ts';
import { createRig } from './rig.ts';

export interface MovieCalibration {
  model: SpotModel;
  /** What to add to the survey's background, which misses hot pixels and patches of haze, and is too high where no pixel is ever dark. */
  correction: Float32Array;
  hotPixels: number;
  /** How many the model was learnt from. */
  spots: number;
  /** How the spots depart from the model, in words for the user. */
  misfits: string[];
}

/** The first look is short. The second starts afresh, without the mistakes that were made under the first guess. */
const LOOKS = [
  { spots: 800, rounds: 3 },
  { spots: 2000, rounds: 4 },
];
/** Of a look: within the window, and in the whole frames that are read for it. */
const MOST_PIXELS = { fitted: 2 ** 19, read: 2 ** 26 };
/** Frames from which hot pixels and steady light are told. */
const HISTORY = { fewest: 14, most: 48 };
const FADE_PIXELS = 32;

/** Changes whenever `calibrateMovie` would give something else for the same stack. */
export function calibrationKey({ channel, position, psf, noise, background, localize }: Settings): string {
  return JSON.stringify([channel, position, psf, noise, background, localize.slope, localize.brightness]);
}

/** Makes the survey's rough figures exact, by fitting a sample of frames and learning from the fit, in turns. */
export async function calibrateMovie(job: Job, problem: SpikesProblem): Promise<MovieCalibration> {
  checkLocalizable(problem);
  const { source, settings, calibration, background } = problem;
  const { psf, noise, sources } = calibration.scene;
  const history = await readSpread(source, [settings], HISTORY.most, HISTORY.fewest);
  const hot = hotPixelMap(history, noise.sigma);
  const isGiven = settings.background !== null;
  const steady = isGiven
    ? hot
    : steadyLight(history, background, hot, noise, psfWidth(psf)).map((level, i) => level + hot[i]);
  const window = busiestRegion(history.slice(0, 4));

  let model = asGiven(firstGuess(problem, saturationOf(history)), settings);
  let spotsToFrame = sources.density * window.width * window.height;
  let last!: Look;
  for (const { spots, rounds } of LOOKS) {
    const planes = await sampleOf(problem, window, spots / spotsToFrame);
    last = await learntIn(job, problem, { planes, window, steady, rounds, model, isFirst: !last });
    [model, spotsToFrame] = [last.model, last.spots / planes.length];
  }
  const shifts = isGiven ? last.shifts.fill(0) : last.shifts;
  return {
    model,
    correction: carriedOutwards(shifts, window, source.info).map((shift, i) => shift + steady[i]),
    hotPixels: hot.reduce((count, excess) => count + Number(excess > 0), 0),
    spots: last.spots,
    misfits: last.misfits,
  };
}

/** `shifts` is what the fit added to the window's background. */
type Look = Pick<MovieCalibration, 'model' | 'spots' | 'misfits'> & { shifts: Float32Array };

function learntIn(
  job: Job,
  problem: SpikesProblem,
  look: { planes: Samples[]; window: Region; steady: Float32Array; rounds: number; model: SpotModel; isFirst: boolean },
): Promise<Look> {
  return Arena.during(job.gpu, async (arena) => {
    const { planes, window, steady, rounds, isFirst } = look;
    const plan = { size: window, frames: planes.length, joint: true, correction: steady };
    const { grid, fitter, load } = createRig(arena, problem, plan);
    const surveyedWidth = psfWidth(problem.calibration.scene.psf);
    let { model } = look;
    fitter.setModel(model);
    await load(job, backToBack(planes), window);
    const before = await fitter.meanBackground();
    for (let round = 1; ; round++) {
      await fitter.settle(job);
      const [found, frames] = [await fitter.spots(job), await fitter.frames()];
      const profile = learntProfile(found, frames, model);
      // The very first round has not yet seen what its candidates missed.
      if (round > 1 || !isFirst) model = asGiven(learntFrom(found, model, grid, surveyedWidth), problem.settings);
      model = { ...model, profile };
      await fitter.changeModel(job, model);
      await fitter.lookAgain(job);
      if (round < rounds) continue;
      const shifts = (await fitter.meanBackground()).map((level, i) => level - before[i]);
      return { model, shifts, spots: found.length, misfits: misfitsOf(model, frames) };
    }
  });
}

/** Beyond the window, the values fade from those at its edge to their median. */
function carriedOutwards(values: Float32Array, window: Region, { width, height }: StackInfo): Float32Array {
  const typical = median(values);
  return new Float32Array(width * height).map((_, pixel) => {
    const [x, y] = [(pixel % width) - window.left, Math.floor(pixel / width) - window.top];
    const [column, row] = [clamp(x, 0, window.width - 1), clamp(y, 0, window.height - 1)];
    const nearness = Math.max(0, 1 - Math.max(Math.abs(x - column), Math.abs(y - row)) / FADE_PIXELS);
    return typical + nearness * (values[row * window.width + column] - typical);
  });
}

function asGiven(model: SpotModel, { psf, localize: { slope, brightness } }: Settings): SpotModel {
  const shift = brightness === null ? 0 : Math.log(brightness) - usualBrightness(model).mean;
  return {
    ...model,
    noise: { ...model.noise, gain: slope ?? model.noise.gain },
    width: { ...model.width, mean: psf ? Math.log(psfWidth(psf)) : model.width.mean },
    brightness: model.brightness.map((part) => ({ ...part, mean: part.mean + shift })) as SpotModel['brightness'],
  };
}

/** Broad on purpose: a prior that starts too dim would split every spot in two, and then be confirmed. So
 * would one of round spots without a halo. */
function firstGuess({ calibration, survey }: SpikesProblem, saturation: number | null): SpotModel {
  const { psf, noise, sources } = calibration.scene;
  const mean = Math.log(sources.brightness);
  return {
    noise,
    level: survey.level,
    saturation,
    width: { mean: Math.log(psfWidth(psf)), deviation: 0.04 },
    stretch: { mean: [0, 0], deviation: 0.12 },
    profile: {
      kurtosis: 0,
      halo: IDEAL_SHAPE.profile.halo.map((_, knot) => 0.012 * Math.min(1, (4.5 / radiusOf(knot)) ** 3)),
    },
    brightness: [
      { share: 0.8, mean, deviation: Math.max(sources.spread, 0.4) },
      { share: 0.2, mean: mean - 0.5, deviation: 1 },
    ],
    density: Math.max(sources.density, 1e-3),
  };
}

function sampleOf({ source, settings }: SpikesProblem, window: Region, wanted: number): Promise<Samples[]> {
  const { width, height, frames } = source.info;
  const most = Math.min(MOST_PIXELS.fitted / (window.width * window.height), MOST_PIXELS.read / (width * height));
  return readUsable(source, settings, spread(clamp(Math.round(Math.min(wanted, most)), 1, frames), frames));
}
