// The figures of docs/localization.md. Arguments choose among the movies and the checks.
import { parseArgs } from 'node:util';
import { openGpu } from '../src/cli/adapter.ts';
import { type Localizations, rowsOfFrames } from '../src/core/localizations.ts';
import type { LocalizeMethod } from '../src/core/localize-settings.ts';
import { remembered } from '../src/core/remembered.ts';
import type { PixelSource } from '../src/core/stack.ts';
import { mean, significant } from '../src/core/statistics.ts';
import { calibrateMovie } from '../src/engine/localize/calibrate-movie.ts';
import { localizerFor } from '../src/engine/localize/localizer.ts';
import { Job } from '../src/gpu/job.ts';
import { correctDrift } from '../src/localize/drift.ts';
import { type Score, scoreLocalizations } from '../src/localize/score.ts';
import { subpixelHistogram } from '../src/localize/summary.ts';
import { blinkingMovie } from '../src/simulate/blinking/movie.ts';
import { localized, PIXEL_NM, problemOf, publicMovie, publicTruth, SIMULATED } from './movies.ts';
import { driftError } from './observed.ts';
import { startTable } from './table.ts';

/** With the number of frames on which ThunderSTORM's multi-emitter fit was scored. */
const PUBLIC: Record<string, number> = { 'nairr-sparse': 200, 'nairr-dense': 20, 'deepstorm-tubes-hd': 10 };
const METHODS = ['gaussian', 'fista, unrefined', 'fista', 'bd2n2, unrefined', 'bd2n2'];
/** A circle of this many deviations holds 95% of a normal distribution in the plane. */
const CIRCLE_95 = 2.448;
const ISOLATED_NM = 600;

const { values: options, positionals } = parseArgs({
  options: { method: { type: 'string', multiple: true }, seed: { type: 'string', default: '2' } },
  allowPositionals: true,
});
const seed = Number(options.seed);
const chosen = (names: string[]): string[] =>
  names.filter((name) => positionals.length === 0 || positionals.includes(name));
const gpu = await openGpu();
const job = new Job(gpu);
console.log(`On ${gpu.adapter.name}\n`);

async function prepared(source: PixelSource) {
  const problem = await problemOf(source);
  const calibration = await calibrateMovie(job, problem);
  const localizerOf = remembered((method: string) =>
    localizerFor(job, problem, calibration, { method: method as LocalizeMethod, refine: true }),
  );
  const run = async (method = 'bd2n2', frames = source): Promise<Localizations> => {
    const refined = await localizerOf(method.split(',')[0]);
    const localizer = refined === 'gaussian' ? refined : { ...refined, refine: !method.endsWith('unrefined') };
    return localized(job, { ...problem, source: frames }, calibration, localizer);
  };
  return { run, field: { ...source.info, pixelSizeNm: PIXEL_NM } };
}

/** For the matches that are isolated, and for the others. */
function coverage(found: Localizations, truth: Localizations, { pairs }: Score): string[] {
  const apart = (a: Localizations, i: number, j: number): number =>
    Math.hypot(a.x[i] - truth.x[j], a.y[i] - truth.y[j]);
  const groups: number[][] = [[], []];
  for (const [i, own] of pairs.truth.entries()) {
    const { start, end } = rowsOfFrames(truth, truth.frame[own]);
    let crowded = 0;
    for (let other = start; other < end; other++)
      if (other !== own && apart(truth, own, other) < ISOLATED_NM) crowded = 1;
    groups[crowded].push(Number(apart(found, pairs.found[i], own) < CIRCLE_95 * found.uncertainty[pairs.found[i]]));
  }
  return groups.map((hits) => (hits.length < 100 ? '' : `${(100 * mean(hits)).toFixed(0)}%`));
}

const row = startTable(
  'Movie',
  'Method',
  'Jaccard',
  'at 50 nm',
  'RMSE, nm',
  'Efficiency',
  'on the first frames',
  '95% circle: isolated',
  'crowded',
);
for (const name of chosen([...Object.keys(PUBLIC), ...Object.keys(SIMULATED)])) {
  const simulated = SIMULATED[name] && blinkingMovie({ ...SIMULATED[name], seed });
  const truth = simulated ? simulated.truth() : await publicTruth(name);
  const { run, field } = await prepared(simulated ? simulated.source : await publicMovie(name));
  for (const method of options.method ?? (simulated ? ['gaussian', 'bd2n2'] : METHODS)) {
    const found = await run(method);
    const score = scoreLocalizations(found, truth, field);
    const first = simulated
      ? ''
      : scoreLocalizations(found, truth, field, { first: 0, count: PUBLIC[name] }).efficiency.toFixed(1);
    const figures = [score.jaccard, score.jaccardAt50Nm, score.rmseNm, score.efficiency].map((value) =>
      value.toFixed(1),
    );
    row(name, method, ...figures, first, ...coverage(found, truth, score));
  }
}

const CHECKS: Record<string, () => Promise<string>> = {
  async grid() {
    const { run, field } = await prepared(await publicMovie('epfl2013-tubes-hd'));
    const worst = async (method: string): Promise<string> =>
      (100 * subpixelHistogram(await run(method), field).worstDeviation).toFixed(1);
    return `On epfl2013-tubes-hd, bins of position within a pixel are within ${await worst('bd2n2')}% of their mean (${await worst('bd2n2, unrefined')}% unrefined).`;
  },
  async empty() {
    const rates: string[] = [];
    for (const name of ['sparse', 'scmos', 'dense']) {
      const spec = { ...SIMULATED[name], frames: 100, seed };
      const { run } = await prepared(blinkingMovie(spec).source);
      const { count } = await run('bd2n2', blinkingMovie({ ...spec, count: 0 }).source);
      rates.push(
        `${significant((count / spec.frames / (spec.width * spec.height * PIXEL_NM ** 2)) * 1e8, 2)} (${name})`,
      );
    }
    return `False emitters in 100 µm² a frame, on haze and noise alone: ${rates.join(', ')}.`;
  },
  async drift() {
    const errors: string[] = [];
    for (const name of ['sparse', 'scmos']) {
      const movie = blinkingMovie({ ...SIMULATED[name], frames: 500, driftNm: 200, seed });
      const { run, field } = await prepared(movie.source);
      const { drift, message } = correctDrift(await run(), field);
      const error = drift && driftError(drift, movie.drift);
      errors.push(
        `${error ? `${error.centred.toFixed(1)} nm, or ${error.anchored.toFixed(1)} with the mean offset` : message} (${name})`,
      );
    }
    return `A drift of 200 nm is recovered to an RMS of ${errors.join('; ')}.`;
  },
};
for (const name of chosen(Object.keys(CHECKS))) console.log(`\n${await CHECKS[name]()}`);
gpu.dispose();
