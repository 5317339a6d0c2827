// What `resolvent localize` does with its table.
import { InputError } from '../core/errors.ts';
import type { Field, Localizations } from '../core/localizations.ts';
import type { FrameRange } from '../engine/batches.ts';
import { encodePicassoHdf5, encodePicassoYaml } from '../formats/table/picasso.ts';
import { writeThunderstormCsv } from '../formats/table/write-csv.ts';
import { correctDrift } from '../localize/drift.ts';
import { renderFigure } from '../localize/figure.ts';
import { fourierRingCorrelation } from '../localize/frc.ts';
import { mergeBlinks } from '../localize/merge.ts';
import { renderTiff } from '../localize/render.ts';
import { scoreLocalizations } from '../localize/score.ts';
import { UNCERTAINTY } from '../localize/table.ts';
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
  { output, drift, merge, image }: TableOptions,
): Promise<void> {
  say(`Found       ${found.count} in ${range.count} frames. Uncertainty is ${UNCERTAINTY}`);
  // A truth holds each molecule where it appears, in each frame.
  if (truth) {
    const { jaccard, jaccardAt50Nm, rmseNm, efficiency } = scoreLocalizations(found, truth, field, range);
    const [j, close, rmse, score] = [jaccard, jaccardAt50Nm, rmseNm, efficiency].map((value) => value.toFixed(1));
    console.log(`Jaccard ${j} (${close} at 50 nm), RMSE ${rmse} nm, efficiency ${score}`);
  }
  const correction = drift ? correctDrift(found, field) : undefined;
  if (correction) say(`Drift       ${correction.message}`);
  const steady = correction?.table ?? found;
  const table = merge ? mergeBlinks(steady) : steady;
  if (merge) say(`Merged      into ${table.count} rows`);

  if (HDF5.test(output)) {
    await writeWhole(output, [await encodePicassoHdf5(table, field)]);
    await writeWhole(yamlBeside(output), [encodePicassoYaml(field, { source: field.name, uncertainty: UNCERTAINTY })]);
  } else {
    await writeWhole(output, writeThunderstormCsv(table));
  }
  if (image === undefined) return;
  await writeWhole(image, /\.png$/i.test(image) ? [await renderFigure(table, field)] : renderTiff(table, field));
  say(`Resolution  ${fourierRingCorrelation(table, field).message}`);
}
