// The movies that localization is judged on, and a run over one with nothing given but the pixel size.
import { join } from 'node:path';
import { openFile } from '../src/cli/files.ts';
import { concatenateLocalizations, type Localizations } from '../src/core/localizations.ts';
import { DEFAULT_SETTINGS } from '../src/core/settings.ts';
import type { PixelSource } from '../src/core/stack.ts';
import { Dataset } from '../src/engine/dataset.ts';
import type { MovieCalibration } from '../src/engine/localize/calibrate-movie.ts';
import { localizeStack } from '../src/engine/localize/localize-stack.ts';
import type { Localizer } from '../src/engine/localize/localizer.ts';
import type { SpikesProblem } from '../src/engine/problem.ts';
import { openStack } from '../src/formats/open-stack.ts';
import { readLocalizationsCsv } from '../src/formats/table/read-csv.ts';
import type { Job } from '../src/gpu/job.ts';
import { cameraFor, tableOf } from '../src/localize/table.ts';
import { BLINKING_PRESETS, type BlinkingSpec } from '../src/simulate/blinking/spec.ts';

export const PIXEL_NM = 100;

const { gentle, sparse, scmos, dense, astigmatic } = BLINKING_PRESETS;
export const SIMULATED: Record<string, BlinkingSpec> = {
  gentle,
  sparse,
  scmos: { ...scmos, frames: 200 },
  dense: { ...dense, frames: 200 },
  bright: { ...scmos, frames: 200, count: 20, photons: 30_000 },
  elongated: { ...scmos, frames: 200, count: 20, photons: 5000, astigmatism: { mean: 0.12, spread: 0.08 } },
  astigmatic: { ...astigmatic, frames: 200 },
};

function publicFile(movie: string, name: string): ReturnType<typeof openFile> {
  if (!process.env.RESOLVENT_DATA) throw new Error('Set RESOLVENT_DATA to the folder that holds localization/.');
  return openFile(join(process.env.RESOLVENT_DATA, 'localization', movie, name));
}

export async function publicMovie(name: string): Promise<PixelSource> {
  const source = await openStack([await publicFile(name, 'stack.tif')]);
  await source.indexed;
  return source;
}

export async function publicTruth(name: string): Promise<Localizations> {
  return (await readLocalizationsCsv(await publicFile(name, 'truth.csv'))).table;
}

export async function problemOf(source: PixelSource): Promise<SpikesProblem> {
  return (await new Dataset(source).problem({ ...DEFAULT_SETTINGS, scene: 'spikes' })) as SpikesProblem;
}

export async function localized(
  job: Job,
  problem: SpikesProblem,
  calibration: MovieCalibration,
  localizer: Localizer,
): Promise<Localizations> {
  const range = { first: 0, count: problem.source.info.frames };
  const batches: Localizations[] = [];
  for await (const { spots } of localizeStack(job, problem, calibration, localizer, range))
    batches.push(tableOf(spots, PIXEL_NM, cameraFor(calibration.model, {})));
  return concatenateLocalizations(batches);
}
