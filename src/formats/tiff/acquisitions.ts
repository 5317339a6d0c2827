// Sorts the given files into acquisitions that can be joined, and strays.
import { InputError } from '../../core/errors.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { refusal, remark } from '../read-blob.ts';
import type { Acquisition } from './acquisition.ts';
import { type FileSet, isNamedAsTiff } from './file-set.ts';
import { openMicroManager } from './micro-manager.ts';
import { openOme } from './ome.ts';
import { shapeOf } from './page.ts';
import { openSingleFile } from './single-file.ts';

/** What acquisitions must share, beyond the shape of a page, in words for the user. */
function kindOf({ lead, channels, positions, signedOffset }: Acquisition): string {
  const turned = lead.orientation === 1 ? '' : `, in orientation ${lead.orientation}`;
  return `${channels}-channel, ${positions}-position${signedOffset ? ', signed' : ''}${turned}`;
}

/** Yields at least one, or throws the cause. Returns a remark on each file that was passed over. */
export async function* acquisitionsIn(files: FileSet): AsyncGenerator<Acquisition, string[]> {
  const given = [...files.untaken];
  let shape = await files.commonShape();
  let kind: string | undefined;
  const strays: string[] = [];
  // These stay in the set, since one may be the companion file of an OME-TIFF further on.
  const unopened = new Map<NamedBlob, InputError>();

  for (const file of files.untaken) {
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
    const acquisition =
      (await openOme(tiff, files)) ?? (await openMicroManager(tiff, files)) ?? (await openSingleFile(tiff));
    files.take(file);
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
