// The figures of docs/tables.md. It needs no GPU. Name `drift`, `frc` or `speed` to run one part.
import { encodePicassoHdf5 } from '../src/formats/table/picasso.ts';
import { readLocalizationsCsv } from '../src/formats/table/read-csv.ts';
import { writeThunderstormCsv } from '../src/formats/table/write-csv.ts';
import { correctDrift } from '../src/localize/drift.ts';
import { renderFigure } from '../src/localize/figure.ts';
import { fourierRingCorrelation } from '../src/localize/frc.ts';
import { mergeBlinks } from '../src/localize/merge.ts';
import { scoreLocalizations } from '../src/localize/score.ts';
import { blinkingMovie } from '../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS, type BlinkingSpec } from '../src/simulate/blinking/spec.ts';
import { driftError, observed } from './observed.ts';
import { startTable } from './table.ts';

const { dense, sparse, paper } = BLINKING_PRESETS;
const ERROR_NM = 10;
const SEEDS = [11, 12, 13, 14, 15];
const NO_STRUCTURE: BlinkingSpec = { ...sparse, structure: 'uniform', blinks: 0.001 };

function simulated(spec: BlinkingSpec) {
  const movie = blinkingMovie(spec);
  const truth = movie.truth();
  return { movie, truth, table: observed(truth, spec, ERROR_NM, spec.seed) };
}

function drift(): void {
  const row = startTable(
    'Table',
    'Rows',
    '200 nm: corrected',
    'Error, nm',
    'From the first frame, nm',
    '0 nm: changed',
  );
  const cases: Record<string, BlinkingSpec> = {
    dense,
    sparse,
    'sparse, 150 frames': { ...sparse, frames: 150 },
    'uniform, recurring': { ...dense, structure: 'uniform', count: 30, frames: 1000 },
    'uniform, never recurring': NO_STRUCTURE,
  };
  for (const [name, spec] of Object.entries(cases)) {
    const [moving, still] = [200, 0].map((driftNm) =>
      SEEDS.map((seed) => {
        const { movie, table } = simulated({ ...spec, driftNm, seed });
        const found = correctDrift(table, spec).drift;
        return { rows: table.count, errors: found ? [driftError(found, movie.drift)] : [] };
      }),
    );
    const [errors, invented] = [moving, still].map((runs) => runs.flatMap((run) => run.errors));
    const range = (values: number[]) =>
      values.length > 0 ? `${Math.min(...values).toFixed(1)} to ${Math.max(...values).toFixed(1)}` : '';
    const [centred, anchored] = [errors.map((error) => error.centred), errors.map((error) => error.anchored)];
    row(name, moving[0].rows, errors.length, range(centred), range(anchored), invented.length);
  }
}

function frc(): void {
  const row = startTable('Table', '10 blocks, nm', 'Frame by frame, nm');
  const drifting = simulated({ ...dense, driftNm: 200 }).table;
  const cases = {
    dense: simulated(dense).table,
    'dense, drifting 200 nm': drifting,
    'the same, corrected': correctDrift(drifting, dense).table,
    'uniform, never recurring': simulated(NO_STRUCTURE).table,
  };
  for (const [name, table] of Object.entries(cases)) {
    const at = (blocks: number) => fourierRingCorrelation(table, dense, blocks).resolutionNm?.toFixed(0) ?? 'none';
    row(name, at(10), at(dense.frames));
  }
}

async function speed(): Promise<void> {
  const spec = { ...paper, frames: 12_700, driftNm: 200 };
  const { movie, truth, table } = simulated(spec);
  const row = startTable(`${table.count} rows`, 'Processor seconds');
  const timed = async <T>(name: string, work: () => T | Promise<T>): Promise<T> => {
    const before = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(before);
    row(name, ((user + system) / 1e6).toFixed(1));
    return result;
  };
  const chunks = await timed('Write CSV', () => [...writeThunderstormCsv(table)]);
  const file = new File(chunks as Uint8Array<ArrayBuffer>[], 'table.csv');
  await timed('Read CSV', () => readLocalizationsCsv(file));
  await timed('Write HDF5', () => encodePicassoHdf5(table, spec));
  await timed('Score', () => scoreLocalizations(table, truth, spec));
  await timed('Merge', () => mergeBlinks(table));
  await timed('Drift', () => correctDrift(table, spec));
  await timed('FRC', () => fourierRingCorrelation(table, spec));
  await timed('PNG figure', () => renderFigure(table, spec));
  await timed('Simulate 500 frames', () => movie.source.read({ channel: 0, position: 0 }, 0, 500));
}

const chosen = process.argv.slice(2);
for (const part of [drift, frc, speed]) {
  if (chosen.length > 0 && !chosen.includes(part.name)) continue;
  await part();
  console.log();
}
