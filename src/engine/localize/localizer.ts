import { InputError } from '../../core/errors.ts';
import type { LocalizeSettings } from '../../core/localize-settings.ts';
import { psfWidth } from '../../core/psf.ts';
import { significant } from '../../core/statistics.ts';
import type { Job } from '../../gpu/job.ts';
import { type Finder, fistaFinder } from '../../localize/finder.ts';
import { trainFinder } from '../../localize/train-finder.ts';
import type { SpikesProblem } from '../problem.ts';
import type { MovieCalibration } from './calibrate-movie.ts';

/** Single-emitter fitting, or the peaks of a restoration, which a joint fit may then refine. Plain data. */
export type Localizer = 'gaussian' | { finder: Finder; refine: boolean };

/** In pixels. The fit's windows grow with the square of it. */
const MAX_WIDTH = 3.5;
/** The largest cameras have about 3,200 pixels a side. */
const MAX_SIDE = 4096;

export function checkLocalizable({ source, calibration }: SpikesProblem): void {
  const { name, width: across, height: down } = source.info;
  if (across * down > MAX_SIDE ** 2)
    throw new InputError(
      `${name}: its frames are ${across} × ${down}, and localization takes up to ${MAX_SIDE} × ${MAX_SIDE}.`,
    );
  const width = psfWidth(calibration.scene.psf);
  if (width <= MAX_WIDTH) return;
  throw new InputError(
    `${name}: its spots have σ ${significant(width)} px, and localization takes spots up to ${MAX_WIDTH}.`,
  );
}

/** For `bd2n2` this trains a network. It does not depend on `refine`, which may be changed afterwards. */
export async function localizerFor(
  job: Job,
  { settings }: SpikesProblem,
  { model }: MovieCalibration,
  { method, refine }: Pick<LocalizeSettings, 'method' | 'refine'>,
  onTraining?: (done: number, total: number) => void,
): Promise<Localizer> {
  if (method === 'gaussian') return method;
  const finder =
    method === 'fista'
      ? fistaFinder(model)
      : await trainFinder(job, model, { seed: settings.seed, onProgress: onTraining });
  return { finder, refine };
}
