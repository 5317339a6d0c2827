import type { Localizations } from '../core/localizations.ts';
import { encodePicassoHdf5, encodePicassoYaml } from '../formats/table/picasso.ts';
import { writeThunderstormCsv } from '../formats/table/write-csv.ts';
import { renderFigure } from './figure.ts';
import { renderTiff } from './render.ts';
import { cropped, type Scope } from './scope.ts';
import { UNCERTAINTY } from './table.ts';

export type TableFormat = 'csv' | 'hdf5' | 'yaml' | 'tiff' | 'png';

/** The bytes of a file. Tables keep the movie's own coordinates, and pictures show only the region. */
export async function* tableFile(table: Localizations, scope: Scope, format: TableFormat): AsyncGenerator<Uint8Array> {
  if (format === 'csv') yield* writeThunderstormCsv(table);
  if (format === 'hdf5') yield await encodePicassoHdf5(table, scope.field);
  if (format === 'yaml') yield encodePicassoYaml(scope.field, { source: scope.name, uncertainty: UNCERTAINTY });
  if (format === 'tiff') yield* renderTiff(...cropped(table, scope));
  if (format === 'png') yield await renderFigure(...cropped(table, scope));
}
