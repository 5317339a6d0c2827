import type { Background } from '../calibrate/background.ts';
import type { Survey } from '../calibrate/calibrate.ts';
import type { ImageSurvey } from '../calibrate/image-survey.ts';
import { InputError } from '../core/errors.ts';
import type { LearnedMethod } from '../core/model.ts';
import type { Psf } from '../core/psf.ts';
import type { ImageCalibration, Method, Settings, SpikesCalibration } from '../core/settings.ts';
import type { PixelSource } from '../core/stack.ts';
import type { ImageTarget } from '../methods/drnn/adapt.ts';
import type { Recipe } from '../methods/restorer.ts';
import type { Tone } from '../operators/frames.ts';

interface Posed {
  source: PixelSource;
  settings: Settings;
  /** The channels that make one picture and share one calibration. */
  channels: number[];
}

export interface SpikesProblem extends Posed {
  kind: 'spikes';
  survey: Survey;
  calibration: SpikesCalibration;
  background: Background;
}

export interface ImageProblem extends Posed {
  kind: 'image';
  survey: ImageSurvey;
  calibration: ImageCalibration;
  tone: Tone;
}

/** A stack under some settings: all that a method needs to run on it. */
export type Problem = SpikesProblem | ImageProblem;

/** Noise seldom reaches this many deviations below the signal. */
const PEDESTAL_IN_SIGMAS = 4;

export function psfOf({ calibration }: Problem): Psf {
  if (!calibration.scene.psf) throw new InputError('Choose the PSF that blurred this picture.');
  return calibration.scene.psf;
}

export function degradationOf(
  problem: Problem,
): { psf: Psf; noise: number; srgbWhite: number | null; seed: number } | undefined {
  const { degrade, psf, seed } = problem.settings;
  if (problem.kind !== 'image' || !degrade || !psf) return undefined;
  return { psf, noise: degrade.noise, srgbWhite: problem.tone.srgbWhite, seed };
}

export function targetOf(problem: ImageProblem): ImageTarget {
  const { noise, levels } = problem.calibration.scene;
  return { psf: psfOf(problem), noise, scale: levels.white - levels.black };
}

/** For the methods that learn nothing. */
export function tunedRecipe(method: Exclude<Method, LearnedMethod>, problem: Problem): Recipe {
  const { lambda, iterations, balance, richardsonLucyIterations, scene } = problem.calibration;
  const posed = { scene: problem.kind, psf: psfOf(problem) };
  if (method === 'wiener') return { ...posed, method, balance };
  if (method !== 'richardson-lucy') return { ...posed, method, lambda, iterations };
  // Noise σ on the background is what this much light would bring as shot noise.
  const { sigma, gain } = scene.noise;
  const pedestal = Math.max(PEDESTAL_IN_SIGMAS * sigma, gain && (sigma * sigma) / gain);
  return { ...posed, method, iterations: richardsonLucyIterations, pedestal };
}
