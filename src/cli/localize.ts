import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { concatenateLocalizations, type Localizations } from '../core/localizations.ts';
import { LOCALIZE_METHODS, type LocalizeMethod, type LocalizeSettings } from '../core/localize-settings.ts';
import { finite, nonNegative } from '../core/schemas.ts';
import type { Region, StackInfo } from '../core/stack.ts';
import { significant } from '../core/statistics.ts';
import { checkSize, Dataset } from '../engine/dataset.ts';
import { calibrateMovie } from '../engine/localize/calibrate-movie.ts';
import { readDarkFrames } from '../engine/localize/dark-frames.ts';
import { describeMovie } from '../engine/localize/describe-movie.ts';
import { localizeStack } from '../engine/localize/localize-stack.ts';
import { checkLocalizable, localizerFor } from '../engine/localize/localizer.ts';
import { tilesFor } from '../engine/localize/window-localizer.ts';
import type { SpikesProblem } from '../engine/problem.ts';
import { readLocalizationsCsv } from '../formats/table/read-csv.ts';
import { cameraFor, tableOf } from '../localize/table.ts';
import { openFile } from './files.ts';
import { withJob } from './jobs.ts';
import { checkTableOutputs, finishTable, type TableOptions } from './localize-output.ts';
import {
  addSelectionOptions,
  countArgument,
  frameRange,
  numberArgument,
  openInput,
  positiveArgument,
  type SceneOptions,
  type SelectionOptions,
  settingsFrom,
} from './options.ts';
import { say, sayNotices, withProgress } from './report.ts';

interface Options extends SelectionOptions, SceneOptions, TableOptions {
  method?: LocalizeMethod;
  pixelSize?: number;
  refine: boolean;
  region?: Region;
  gain?: number;
  offset?: number;
  camera?: 'emccd' | 'scmos' | 'ccd';
  dark?: string;
  slope?: number;
  brightness?: number;
  drift?: boolean;
  merge?: boolean;
  truth?: string;
}

export function addLocalize(program: Command): void {
  const anyNumber = numberArgument(finite, 'a number');
  const command = program
    .command('localize')
    .description('find the molecules in a STORM or PALM movie; all but the pixel size is estimated')
    .argument('<files...>', 'TIFF files or a folder, as one movie')
    .requiredOption(
      '-o, --output <OUT.csv|OUT.hdf5>',
      'a table for ThunderSTORM, or for Picasso with its YAML beside it',
    )
    .addOption(
      new Option(
        '--method <name>',
        'what finds the candidates, bd2n2 by default; gaussian fits each spot alone',
      ).choices(LOCALIZE_METHODS),
    )
    .option('--pixel-size <NM>', 'needed unless the file has it', positiveArgument)
    .option('--no-refine', 'keep the candidates as they are, without the joint fit')
    .option('--region <LEFT,TOP,WIDTH,HEIGHT>', 'only this part of the field, in pixels from 0', parseRegion)
    .option('--drift', 'correct drift, from the molecules themselves')
    .option('--merge', 'make one row of a molecule seen in consecutive frames')
    .option('--image <OUT.tif|OUT.png>', 'also render the table, ten times finer than the camera')
    .option('--truth <TRUTH.csv>', "print the SMLM challenge's scores against this table")
    .addOption(new Option('--camera <kind>', 'settles the gain').choices(['emccd', 'scmos', 'ccd']))
    .option('--dark <DARK.tif>', 'frames with the shutter closed, which settle the offset')
    .option('--gain <COUNTS>', 'counts to a photon', positiveArgument)
    .option('--offset <COUNTS>', 'counts in the dark', anyNumber)
    .option('--psf <gaussian:SIGMA_PX>', "the spots' width")
    .option('--brightness <COUNTS>', "the usual spot's summed counts", positiveArgument)
    .option('--background <COUNTS>', 'one level for every pixel and frame', anyNumber)
    .option('--noise <SIGMA>', 'the deviation of the noise on the background, in counts', positiveArgument)
    .option('--slope <N>', 'the rise of variance with each count', numberArgument(nonNegative, 'a number from 0 on'))
    .option('--seed <N>', 'the seed for training', countArgument(0))
    .option('--settings <FILE>', 'the JSON that the app exports; other options override it')
    .addHelpText(
      'after',
      '\nExample:\n  resolvent localize movie.tif -o molecules.csv --pixel-size 100 --drift --image figure.png',
    );
  addSelectionOptions(command).action(localize);
}

function parseRegion(text: string): Region {
  const [left, top, width, height] = (/^(\d+),(\d+),(\d+),(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (!width || !height) throw new InvalidArgumentError('Expected four whole numbers, such as 0,0,64,64.');
  return { left, top, width, height };
}

async function localize(paths: string[], options: Options): Promise<void> {
  const source = await openInput(paths);
  const stack = source.info;
  const refuse = (cause: string): never => {
    throw new InputError(`${stack.name}: ${cause}.`);
  };
  checkSize(stack);
  const saved = await settingsFrom(options);
  const chosen = await overridden(saved.localize, options, stack);
  const pixelSizeNm =
    chosen.pixelSizeNm ?? stack.pixelSizeNm ?? refuse('the file has no pixel size; give --pixel-size in nm');
  if (chosen.method === 'gaussian' && !options.refine) throw new InputError('--no-refine is for bd2n2 and fista.');
  if (stack.channels > 1 && !options.channel && !options.settings)
    refuse(`it has ${stack.channels} channels; choose one with --channel`);
  if (stack.positions > 1 && !options.position && !options.settings)
    refuse(`it has ${stack.positions} stage positions; choose one with --position`);
  const range = chosen.frames ?? { first: 0, count: stack.frames };
  const truth =
    options.truth === undefined ? undefined : await readLocalizationsCsv(await openFile(options.truth), pixelSizeNm);
  sayNotices(truth?.notices ?? []);
  await checkTableOutputs(options);

  const problem = (await new Dataset(source).problem({ ...saved, scene: 'spikes', localize: chosen })) as SpikesProblem;
  checkLocalizable(problem);
  if (chosen.region) tilesFor(problem, chosen.region);
  say(`Pixel size  ${significant(pixelSizeNm, 5)} nm (${chosen.pixelSizeNm ? 'given' : stack.pixelSizeSource})`);

  const batches: Localizations[] = [];
  const bad = { frames: 0, spots: 0 };
  await withJob(async (job) => {
    const calibration = await job.retrying((job) => calibrateMovie(job, problem));
    const { values, notices } = describeMovie(problem, calibration, pixelSizeNm);
    for (const { label, text, origin } of values) say(`${label.padEnd(12)}${text} (${origin})`);
    sayNotices(notices);
    const camera = cameraFor(calibration.model, chosen.camera);
    const localizer = await withProgress('Training', (update) =>
      job.retrying((job) => localizerFor(job, problem, calibration, chosen, update)),
    );
    let done = 0;
    await withProgress('Localizing', (update) =>
      job.retrying(async (job) => {
        const rest = { first: range.first + done, count: range.count - done };
        for await (const batch of localizeStack(job, problem, calibration, localizer, rest, chosen.region)) {
          batches.push(tableOf(batch.spots, pixelSizeNm, camera));
          bad.frames += batch.passedOver.frames;
          bad.spots += batch.passedOver.spots;
          done += batch.frames;
          update(done, range.count);
        }
      }),
    );
  });
  if (bad.frames + bad.spots > 0) say(`Passed over ${bad.frames} damaged or blank frames, and ${bad.spots} bad fits`);
  await finishTable(concatenateLocalizations(batches), { ...stack, pixelSizeNm }, range, truth?.table, {
    ...options,
    ...chosen,
  });
}

async function overridden(saved: LocalizeSettings, options: Options, stack: StackInfo): Promise<LocalizeSettings> {
  const { camera, frames } = saved;
  const span = options.frames ?? (frames ? [frames.first + 1, frames.first + frames.count] : undefined);
  return {
    ...saved,
    method: options.method ?? saved.method,
    refine: options.refine && saved.refine,
    pixelSizeNm: options.pixelSize ?? saved.pixelSizeNm,
    camera: {
      gain: options.gain ?? camera.gain,
      offset: options.offset ?? (options.dark ? null : camera.offset),
      emccd: options.camera ? options.camera === 'emccd' : camera.emccd,
      dark: options.dark ? await readDarkFrames(await openInput([options.dark])) : camera.dark,
    },
    slope: options.slope ?? saved.slope,
    brightness: options.brightness ?? saved.brightness,
    frames: span ? frameRange(stack, { frames: span as [number, number] }) : null,
    region: options.region ?? saved.region,
    drift: options.drift ?? saved.drift,
    merge: options.merge ?? saved.merge,
  };
}
