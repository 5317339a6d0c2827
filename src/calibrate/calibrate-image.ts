import { kernelOf, type Psf } from '../core/psf.ts';
import type { ImageCalibration, Settings } from '../core/settings.ts';
import { significant } from '../core/statistics.ts';
import type { ImageSurvey } from './image-survey.ts';
import { gradientPower } from './texture.ts';
import { GIVEN, imageTuning, tuned } from './tuning.ts';

/** Only so that the knobs have somewhere to stand. Nothing is restored with it. */
const UNTIL_GIVEN: Psf = { kind: 'gaussian', sigma: 1.5 };

const NO_BLUR: Psf = { kind: 'gaussian', sigma: 1, size: 1 };

/** Applies the user's settings over the survey. With `degrade` the survey is of the sharp picture. */
export function calibrateImage(survey: ImageSurvey, settings: Settings, sceneOrigin: string): ImageCalibration {
  const { psf, degrade, linearLight } = settings;
  const { white } = survey.levels;
  const levels = {
    ...survey.levels,
    ...(linearLight && white > 0 && { black: 0 }),
    ...(degrade && { saturation: null, padding: null }),
  };
  const range = white - levels.black;
  const sigma = settings.noise ?? (degrade ? Math.max(degrade.noise, significant(1e-4 * range)) : survey.noise);
  const kernel = kernelOf(psf ?? UNTIL_GIVEN);
  // Of a sharp picture, the finest detail is passed over, as it will not survive the blur.
  const detail = degrade
    ? gradientPower(survey.bends.slice(1), kernelOf(NO_BLUR), survey.noise)
    : gradientPower(survey.bends, kernel, sigma);
  const { tuning, origins } = tuned(imageTuning(sigma, range, kernel, detail), settings, 'from the noise and the PSF');
  return {
    kind: 'image',
    scene: { psf, noise: { sigma, gain: 0 }, levels },
    ...tuning,
    origins: {
      ...origins,
      scene: sceneOrigin,
      psf: psf ? GIVEN : 'needed',
      noise: settings.noise !== null ? GIVEN : degrade ? 'the noise that was added' : 'estimated from fine detail',
      background: 'kept in the result',
    },
    notices: degrade ? [] : survey.notices,
  };
}
