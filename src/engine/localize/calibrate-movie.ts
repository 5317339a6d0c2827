import { hotPixelMap } from '../../calibrate/hot-pixels.ts';
import { busiestRegion } from '../../calibrate/sample.ts';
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
import { type SpotModel, usualBrightness } from '../../localize/spot-model.ts';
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

const SAMPLE = { spots: 2500, mostPixels: 2 ** 18 };
const FRAMES_FOR_STEADY_LIGHT = 48;
const ROUNDS = 6;
const FADE_PIXELS = 32;

/** Changes whenever `calibrateMovie` would give something else for the same stack. */
export function calibrationKey({ channel, position, psf, noise, background, localize }: Settings): string {
  return JSON.stringify([channel, position, psf, noise, background, localize.slope, localize.brightness]);
}

/** Makes the survey's rough figures exact, by fitting a sample of frames and learning from the fit, in turns. */
export function calibrateMovie(job: Job, problem: SpikesProblem): Promise<MovieCalibration> {
  checkLocalizable(problem);
  return Arena.during(job.gpu, async (arena) => {
    const { source, settings, calibration, background } = problem;
    const { psf, noise } = calibration.scene;
    const history = await readSpread(source, [settings], FRAMES_FOR_STEADY_LIGHT);
    const hot = hotPixelMap(history, noise.sigma);
    const isGiven = settings.background !== null;
    const steady = isGiven
      ? hot
      : steadyLight(history, background, hot, noise, psfWidth(psf)).map((level, i) => level + hot[i]);
    const window = busiestRegion(history.slice(0, 4));
    const planes = await sampleOf(problem, window);
    const plan = { size: window, frames: planes.length, joint: true, correction: steady };
    const { grid, fitter, load } = createRig(arena, problem, plan);
    let model = asGiven(firstGuess(problem), settings);
    let spots = 0;
    fitter.setModel(model);
    await load(job, backToBack(planes), window);
    const before = await fitter.meanBackground();
    for (let round = 0; round < ROUNDS; round++) {
      await fitter.settle(job);
      const found = await fitter.spots(job);
      // The first round has not yet seen what its candidates missed.
      if (round > 0) model = asGiven(learntFrom(found, model, grid), settings);
      spots = found.length;
      fitter.setModel(model);
      await fitter.lookAgain(job);
    }
    const shifts = (await fitter.meanBackground()).map((level, i) => (isGiven ? 0 : level - before[i]));
    const correction = carriedOutwards(shifts, window, source.info).map((shift, i) => shift + steady[i]);
    const hotPixels = hot.reduce((count, excess) => count + Number(excess > 0), 0);
    return { model, correction, spots, hotPixels, misfits: [] };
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

function sampleOf({ source, settings, calibration }: SpikesProblem, { width, height }: Region): Promise<Samples[]> {
  const total = source.info.frames;
  const wanted = Math.min(SAMPLE.spots / calibration.scene.sources.density, SAMPLE.mostPixels);
  return readUsable(source, settings, spread(clamp(Math.round(wanted / (width * height)), 1, total), total));
}
