// What `resolvent localize` does with its table.
import { InputError } from '../core/errors.ts';
import type { Field, Localizations } from '../core/localizations.ts';
import type { LocalizeSettings, TableSteps } from '../core/localize-settings.ts';
import type { FrameRange } from '../engine/batches.ts';
import { finishRows } from '../localize/finish.ts';
import { resolutionWithin, scoreWithin } from '../localize/scope.ts';
import { UNCERTAINTY } from '../localize/table.ts';
import { type TableFormat, tableFile } from '../localize/table-files.ts';
import { checkOutput, writeWhole } from './files.ts';
import { say } from './report.ts';

export interface TableOptions {
  output: string;
  drift?: boolean;
  merge?: boolean;
  image?: string;
}

const HDF5 = /\.(hdf5|h5)$/i;
const yamlBeside = (path: string): string => path.replace(HDF5, '.yaml');

/** Call this before long work. */
export async function checkTableOutputs({ output, image }: TableOptions): Promise<void> {
  if (!HDF5.test(output) && !/\.csv$/i.test(output)) throw new InputError(`${output}: name the table .csv or .hdf5`);
  if (image !== undefined && !/\.(png|tiff?)$/i.test(image))
    throw new InputError(`${image}: name the image .tif or .png`);
  for (const path of new Set([output, yamlBeside(output), image ?? output])) await checkOutput(path);
}

export async function finishTable(
  found: Localizations,
  field: Field & { name: string },
  range: FrameRange,
  truth: Localizations | undefined,
  { output, image, ...steps }: TableOptions & Pick<LocalizeSettings, keyof TableSteps | 'region'>,
): Promise<void> {
  const scope = { field, name: field.name, range, region: steps.region };
  say(`Found       ${found.count} in ${range.count} frames. Uncertainty is ${UNCERTAINTY}`);
  if (truth) {
    const { jaccard, jaccardAt50Nm, rmseNm, efficiency } = scoreWithin(found, truth, scope);
    const [j, close, rmse, score] = [jaccard, jaccardAt50Nm, rmseNm, efficiency].map((value) => value.toFixed(1));
    console.log(`Jaccard ${j} (${close} at 50 nm), RMSE ${rmse} nm, efficiency ${score}`);
  }
  const { table, unfiltered, correction } = finishRows(found, field, steps);
  if (correction) say(`Drift       ${correction.message}`);
  if (steps.merge) say(`Merged      into ${unfiltered.count} rows`);
  if (table !== unfiltered) say(`Filters     keep ${table.count} of ${unfiltered.count} rows`);

  const write = (path: string, format: TableFormat): Promise<void> => writeWhole(path, tableFile(table, scope, format));
  await write(output, HDF5.test(output) ? 'hdf5' : 'csv');
  if (HDF5.test(output)) await write(yamlBeside(output), 'yaml');
  if (image === undefined) return;
  await write(image, /\.png$/i.test(image) ? 'png' : 'tiff');
  say(`Resolution  ${resolutionWithin(table, scope).message}`);
}
