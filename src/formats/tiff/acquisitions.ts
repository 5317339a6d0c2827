// Sorts the given files into acquisitions that can be joined, and strays.
import { InputError } from '../../core/errors.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { refusal, remark } from '../read-blob.ts';
import { type Acquisition, kindOf } from './acquisition.ts';
import { type FileSet, isNamedAsTiff } from './file-set.ts';
import { openMicroManager } from './micro-manager.ts';
import { gridOfNames, namesNotice, withNamesakes } from './named-files.ts';
import { openOme } from './ome.ts';
import { shapeOf } from './page.ts';
import { openSingleFile } from './single-file.ts';
import type { TiffFile } from './tiff-file.ts';

/** Yields at least one, or throws the cause. Returns a remark on each file that was passed over. */
export async function* acquisitionsIn(files: FileSet): AsyncGenerator<Acquisition, string[]> {
  const given = [...files.untaken];
  let shape = await files.commonShape();
  let kind: string | undefined;
  const strays: string[] = [];
  // These stay in the set, since one may be the companion file of an OME-TIFF further on.
  const unopened = new Map<NamedBlob, InputError>();
  const grid = await gridOfNames(files);
  const openAlone = async (tiff: TiffFile): Promise<Acquisition> =>
    (await openOme(tiff, files)) ?? (await openMicroManager(tiff, files)) ?? (await openSingleFile(tiff));

  // An overlay beside the channels' files must not lead.
  for (const file of new Set([...(grid?.steps.keys() ?? []), ...given])) {
    if (!files.untaken.has(file)) continue;
    const tiff = await files.open(file);
    if (tiff instanceof InputError) {
      unopened.set(file, tiff);
      continue;
    }
    shape ??= shapeOf(tiff.encoding);
    if (shapeOf(tiff.encoding) !== shape) {
      strays.push(remark(file, `it is ${shapeOf(tiff.encoding)}, not ${shape}`));
      files.take(file);
      continue;
    }
    const alone = await openAlone(tiff);
    files.take(file);
    const named = grid && (await withNamesakes(alone, grid, files, openAlone));
    if (grid && named && kind === undefined) alone.notices.push(namesNotice(file, grid));
    const acquisition = named ?? alone;
    kind ??= kindOf(acquisition);
    if (kindOf(acquisition) === kind) yield acquisition;
    else strays.push(remark(file, `it is ${kindOf(acquisition)}, not ${kind}`));
  }

  if (kind === undefined) {
    const likeliest = given.find(isNamedAsTiff) ?? given[0];
    throw unopened.get(likeliest) ?? refusal(likeliest, 'it holds no frames');
  }
  return [...strays, ...[...unopened].flatMap(([file, error]) => (files.untaken.has(file) ? [error.message] : []))];
}
