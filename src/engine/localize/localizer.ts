import { InputError } from '../../core/errors.ts';
import type { LocalizeSettings } from '../../core/localize-settings.ts';
import { psfWidth } from '../../core/psf.ts';
import { significant } from '../../core/statistics.ts';
import type { Job } from '../../gpu/job.ts';
import type { Recipe } from '../../methods/restorer.ts';
import { type SpikesProblem, tunedRecipe } from '../problem.ts';
import { requestFor, train } from '../training.ts';
import type { MovieCalibration } from './calibrate-movie.ts';

/** Single-emitter fitting, or the peaks of a restoration, which a joint fit may then refine. Plain data. */
export type Localizer = 'gaussian' | { finder: Recipe; refine: boolean };

/** In pixels. The fit's windows grow with the square of it. */
const MAX_WIDTH = 3.5;

export function checkLocalizable({ source, calibration }: SpikesProblem): void {
  const width = psfWidth(calibration.scene.psf);
  if (width <= MAX_WIDTH) return;
  throw new InputError(
    `${source.info.name}: its spots have σ ${significant(width)} px, and localization takes spots up to ${MAX_WIDTH}.`,
  );
}

/** For `bd2n2` this trains a network. It does not depend on `refine`, which may be changed afterwards. */
export async function localizerFor(
  job: Job,
  problem: SpikesProblem,
  _calibration: MovieCalibration,
  { method, refine }: Pick<LocalizeSettings, 'method' | 'refine'>,
  onTraining?: (done: number, total: number) => void,
): Promise<Localizer> {
  if (method === 'gaussian') return method;
  if (method === 'fista') return { refine, finder: tunedRecipe(method, problem) };
  const finder = await train(job, requestFor(method, problem), {
    onProgress: ({ training }) => onTraining?.(training.steps, training.plannedSteps),
  });
  return { refine, finder };
}
