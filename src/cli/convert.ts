import type { Command } from 'commander';
import { batchesOf, prefetched } from '../engine/batches.ts';
import { checkSeries } from '../engine/dataset.ts';
import { tiffOf } from '../engine/export.ts';
import { writeWhole } from './files.ts';
import {
  addSelectionOptions,
  chosenSeries,
  frameRange,
  openInput,
  type SelectionOptions,
  settingsFrom,
} from './options.ts';
import { sayNotices, withProgress } from './report.ts';

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .description('write a stack as uncompressed float32 TIFF, with its values unchanged')
    .argument('<files...>', 'TIFF, PNG or JPEG files or a folder, as one stack')
    .requiredOption('-o, --output <OUT.tif>', 'where to write');
  addSelectionOptions(command).action(async (paths: string[], options: SelectionOptions & { output: string }) => {
    const source = await openInput(paths);
    const stack = source.info;
    const range = frameRange(stack, options);
    if (['uint32', 'int32', 'float64'].includes(stack.sampleType))
      sayNotices([`float32 keeps about seven digits of each ${stack.sampleType} value.`]);
    const channels = chosenSeries(stack, await settingsFrom(options), options).map((series) => {
      checkSeries(stack, series);
      return prefetched(source, series, batchesOf(range, stack));
    });
    await withProgress('Converting', (update) =>
      writeWhole(
        options.output,
        tiffOf(stack, range, channels, (done) => update(done, range.count)),
      ),
    );
  });
}
