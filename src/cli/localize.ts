import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { concatenateLocalizations, type Localizations } from '../core/localizations.ts';
import { finite } from '../core/schemas.ts';
import { significant } from '../core/statistics.ts';
import { Dataset } from '../engine/dataset.ts';
import { calibrateMovie, type MovieCalibration } from '../engine/localize/calibrate-movie.ts';
import { type Localizer, localizeStack } from '../engine/localize/localize-stack.ts';
import { type SpikesProblem, tunedRecipe } from '../engine/problem.ts';
import { requestFor } from '../engine/training.ts';
import { readLocalizationsCsv } from '../formats/table/read-csv.ts';
import type { Job } from '../gpu/job.ts';
import { type Camera, cameraFor, tableOf } from '../localize/table.ts';
import { openFile } from './files.ts';
import { trainInView, withJob } from './jobs.ts';
import { checkTableOutputs, finishTable, type TableOptions } from './localize-output.ts';
import {
  addSelectionOptions,
  frameRange,
  numberArgument,
  openInput,
  positiveArgument,
  type SelectionOptions,
  settingsFrom,
} from './options.ts';
import { say, sayNotices, withProgress } from './report.ts';

const METHODS = ['bd2n2', 'fista', 'gaussian'] as const;
const MAX_PIXELS = 2048 ** 2;
/** In pixels. The fit's windows grow with the square of it. */
const MAX_WIDTH = 3.5;

interface Options extends SelectionOptions, TableOptions, Partial<Camera> {
  method: (typeof METHODS)[number];
  pixelSize?: number;
  refine: boolean;
  truth?: string;
}

export function addLocalize(program: Command): void {
  const command = program
    .command('localize')
    .description('find the molecules in a STORM or PALM movie; all but the pixel size is estimated')
    .argument('<files...>', 'TIFF files or a folder, as one movie')
    .requiredOption(
      '-o, --output <OUT.csv|OUT.hdf5>',
      'a table for ThunderSTORM, or for Picasso with its YAML beside it',
    )
    .addOption(
      new Option('--method <name>', 'what finds the candidates; gaussian fits each spot alone')
        .choices(METHODS)
        .default('bd2n2'),
    )
    .option('--pixel-size <NM>', 'needed unless the file has it', positiveArgument)
    .option('--no-refine', 'keep the candidates as they are, without the joint fit')
    .option('--gain <COUNTS>', 'counts to a photon', positiveArgument)
    .option('--offset <COUNTS>', 'counts in the dark', numberArgument(finite, 'a number'))
    .option('--drift', 'correct drift, from the molecules themselves')
    .option('--merge', 'make one row of a molecule seen in consecutive frames')
    .option('--image <OUT.tif|OUT.png>', 'also render the table, ten times finer than the camera')
    .option('--truth <TRUTH.csv>', "print the SMLM challenge's scores against this table")
    .addHelpText(
      'after',
      '\nExample:\n  resolvent localize movie.tif -o molecules.csv --pixel-size 100 --drift --image figure.png',
    );
  addSelectionOptions(command).action(localize);
}

async function localize(paths: string[], options: Options): Promise<void> {
  const source = await openInput(paths);
  const stack = source.info;
  const refuse = (cause: string): never => {
    throw new InputError(`${stack.name}: ${cause}.`);
  };
  const pixelSizeNm =
    options.pixelSize ?? stack.pixelSizeNm ?? refuse('the file has no pixel size; give --pixel-size in nm');
  if (stack.width * stack.height > MAX_PIXELS)
    refuse(`its frames are ${stack.width} × ${stack.height}, and localization takes up to 2048 × 2048`);
  if (options.method === 'gaussian' && !options.refine) throw new InputError('--no-refine is for bd2n2 and fista.');
  if (stack.channels > 1 && !options.channel) refuse(`it has ${stack.channels} channels; choose one with --channel`);
  if (stack.positions > 1 && !options.position)
    refuse(`it has ${stack.positions} stage positions; choose one with --position`);
  const range = frameRange(stack, options);
  const truth =
    options.truth === undefined ? undefined : await readLocalizationsCsv(await openFile(options.truth), pixelSizeNm);
  sayNotices(truth?.notices ?? []);
  await checkTableOutputs(options);

  const problem = (await new Dataset(source).problem({
    ...(await settingsFrom(options)),
    scene: 'spikes',
  })) as SpikesProblem;
  const { psf } = problem.calibration.scene;
  if (psf.kind === 'gaussian' && psf.sigma > MAX_WIDTH)
    refuse(`nothing in it is narrower than σ ${psf.sigma} px, and localization takes spots up to ${MAX_WIDTH}`);
  sayNotices(problem.calibration.notices);
  say(`Pixel size  ${significant(pixelSizeNm, 5)} nm (${options.pixelSize ? 'given' : stack.pixelSizeSource})`);

  const batches: Localizations[] = [];
  await withJob(async (job) => {
    const calibration = await calibrateMovie(job, problem);
    const camera = cameraFor(calibration.model, options);
    sayMovie(calibration, camera, pixelSizeNm, options);
    const localizer = await localizerFor(job, problem, options);
    await withProgress('Localizing', async (update) => {
      let done = 0;
      for await (const { spots, frames } of localizeStack(job, problem, calibration, localizer, range)) {
        batches.push(tableOf(spots, pixelSizeNm, camera));
        done += frames;
        update(done, range.count);
      }
    });
  });
  await finishTable(concatenateLocalizations(batches), { ...stack, pixelSizeNm }, range, truth?.table, options);
}

async function localizerFor(job: Job, problem: SpikesProblem, { method, refine }: Options): Promise<Localizer> {
  if (method === 'gaussian') return method;
  return {
    refine,
    finder: method === 'fista' ? tunedRecipe(method, problem) : await trainInView(job, requestFor(method, problem)),
  };
}

function sayMovie(
  { model, spots, hotPixels }: MovieCalibration,
  camera: Camera,
  pixelSizeNm: number,
  given: Partial<Camera>,
): void {
  const { noise, level, width, brightness } = model;
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const usual = brightness.reduce((a, b) => (b.share > a.share ? b : a));
  const assumed = 'assumed: all noise is taken for shot noise';
  say(
    `Noise       σ ${noise.sigma} at ${significant(level, 4)} counts, and its variance rises by ${noise.gain} a count (estimated)`,
  );
  say(
    `Spots       σ ${significant(Math.exp(width.mean) * pixelSizeNm)} nm ± ${percent(width.deviation)}, ${significant(Math.exp(usual.mean) / camera.gain)} photons ± ${percent(usual.deviation)} (learnt from ${spots})`,
  );
  say(`Gain        ${significant(camera.gain)} counts a photon (${given.gain === undefined ? assumed : 'given'})`);
  say(`Offset      ${significant(camera.offset, 4)} counts (${given.offset === undefined ? assumed : 'given'})`);
  if (hotPixels > 0) say(`Hot pixels  ${hotPixels}, taken as background`);
}
