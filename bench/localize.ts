// The SMLM challenge's scores, with nothing given but the pixel size. Arguments are movies, as NAME or NAME:FRAMES.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openGpu } from '../src/cli/adapter.ts';
import { openFile } from '../src/cli/files.ts';
import { concatenateLocalizations, type Localizations } from '../src/core/localizations.ts';
import type { LocalizeMethod } from '../src/core/localize-settings.ts';
import { remembered } from '../src/core/remembered.ts';
import { DEFAULT_SETTINGS } from '../src/core/settings.ts';
import type { PixelSource } from '../src/core/stack.ts';
import { mean } from '../src/core/statistics.ts';
import { Dataset } from '../src/engine/dataset.ts';
import { calibrateMovie } from '../src/engine/localize/calibrate-movie.ts';
import { localizeStack } from '../src/engine/localize/localize-stack.ts';
import { localizerFor } from '../src/engine/localize/localizer.ts';
import type { SpikesProblem } from '../src/engine/problem.ts';
import { openStack } from '../src/formats/open-stack.ts';
import { readLocalizationsCsv } from '../src/formats/table/read-csv.ts';
import { Job } from '../src/gpu/job.ts';
import { scoreLocalizations } from '../src/localize/score.ts';
import { cameraFor, tableOf } from '../src/localize/table.ts';
import { blinkingMovie } from '../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../src/simulate/blinking/spec.ts';
import { startTable } from './table.ts';

const PIXEL_NM = 100;
const MOVIES = ['nairr-sparse', 'nairr-dense', 'deepstorm-tubes-hd', 'gentle', 'sparse', 'scmos', 'dense'];
const METHODS = ['gaussian', 'fista, unrefined', 'fista', 'bd2n2, unrefined', 'bd2n2'];
/** A circle of this many deviations holds 95% of a normal distribution in the plane. */
const CIRCLE_95 = 2.448;

const { values: options, positionals } = parseArgs({
  options: { method: { type: 'string', multiple: true, default: METHODS }, seed: { type: 'string', default: '2' } },
  allowPositionals: true,
});

async function movieOf(name: string): Promise<{ source: PixelSource; truth: Localizations }> {
  if (name in BLINKING_PRESETS) {
    const movie = blinkingMovie({
      ...BLINKING_PRESETS[name as keyof typeof BLINKING_PRESETS],
      seed: Number(options.seed),
    });
    return { source: movie.source, truth: movie.truth() };
  }
  if (!process.env.RESOLVENT_DATA) throw new Error('Set RESOLVENT_DATA to the folder that holds localization/.');
  const folder = join(process.env.RESOLVENT_DATA, 'localization', name);
  const source = await openStack([await openFile(join(folder, 'stack.tif'))]);
  await source.indexed;
  return { source, truth: (await readLocalizationsCsv(await openFile(join(folder, 'truth.csv')))).table };
}

const gpu = await openGpu();
const job = new Job(gpu);
console.log(`On ${gpu.adapter.name}\n`);
const row = startTable(
  'Movie',
  'Frames',
  'Method',
  'Jaccard',
  'at 50 nm',
  'RMSE, nm',
  'Efficiency',
  'Truth within 95% circle',
);
for (const argument of positionals.length > 0 ? positionals : MOVIES) {
  const [name, frames] = argument.split(':');
  const { source, truth } = await movieOf(name);
  const range = { first: 0, count: Number(frames ?? source.info.frames) };
  const problem = (await new Dataset(source).problem({ ...DEFAULT_SETTINGS, scene: 'spikes' })) as SpikesProblem;
  const calibration = await calibrateMovie(job, problem);
  const prepared = remembered((method: string) =>
    localizerFor(job, problem, calibration, { method: method as LocalizeMethod, refine: true }),
  );
  for (const method of options.method) {
    const refined = await prepared(method.split(',')[0]);
    const localizer = refined === 'gaussian' ? refined : { ...refined, refine: !method.endsWith('unrefined') };
    const batches: Localizations[] = [];
    for await (const { spots } of localizeStack(job, problem, calibration, localizer, range))
      batches.push(tableOf(spots, PIXEL_NM, cameraFor(calibration.model, {})));
    const found = concatenateLocalizations(batches);
    const score = scoreLocalizations(found, truth, { ...source.info, pixelSizeNm: PIXEL_NM }, range);
    const covered = Array.from(score.pairs.found, (own, i) => {
      const other = score.pairs.truth[i];
      return Number(
        Math.hypot(found.x[own] - truth.x[other], found.y[own] - truth.y[other]) < CIRCLE_95 * found.uncertainty[own],
      );
    });
    const figures = [score.jaccard, score.jaccardAt50Nm, score.rmseNm, score.efficiency].map((value) =>
      value.toFixed(1),
    );
    row(name, range.count, method, ...figures, `${(100 * mean(covered)).toFixed(0)}%`);
  }
}
gpu.dispose();
