import type { Command } from 'commander';
import { nonNegative } from '../core/schemas.ts';
import { checkSize, Dataset } from '../engine/dataset.ts';
import { withJob } from './jobs.ts';
import {
  addSelectionOptions,
  chosenSeries,
  countArgument,
  frameRange,
  numberArgument,
  openInput,
  type SelectionOptions,
  settingsFrom,
} from './options.ts';
import { PSF_OPTION } from './psf-option.ts';
import { checkRestoredOutput, OUTPUT_OPTION, writeRestored } from './restored-output.ts';

interface Options extends SelectionOptions {
  output: string;
  psf: string;
  noise: number;
  seed?: number;
  linearLight?: boolean;
}

export function addBlur(program: Command): void {
  const command = program
    .command('blur')
    .description('blur a sharp picture and add noise, so that there is a truth to score against')
    .argument('<files...>', 'TIFF, PNG or JPEG files or a folder, as one stack')
    .requiredOption(...OUTPUT_OPTION)
    .requiredOption(...PSF_OPTION)
    .option(
      '--noise <SIGMA>',
      "Gaussian noise, in the input's units",
      numberArgument(nonNegative, 'a number from 0 on'),
      0,
    )
    .option('--seed <N>', 'the same seed gives the same noise', countArgument(0))
    .option('--linear-light', 'blur the light that sRGB values encode')
    .addHelpText('after', '\nExample:\n  resolvent blur sharp.png -o shaken.tif --psf shake:21 --noise 2');
  addSelectionOptions(command).action(async (paths: string[], { noise, linearLight = false, ...options }: Options) => {
    const source = await openInput(paths);
    checkSize(source.info);
    const range = frameRange(source.info, options);
    const settings = { ...(await settingsFrom(options)), degrade: { noise }, linearLight };
    const dataset = new Dataset(source);
    const problems = await Promise.all(
      chosenSeries(source.info, settings, options).map((each) => dataset.problem(each)),
    );
    await checkRestoredOutput(options.output, problems, range);
    const tasks = problems.map((problem) => ({ problem, recipe: null }));
    await withJob((job) => writeRestored(job, options.output, 'Blurring', tasks, range));
  });
}
