// Finds the files that OME-XML refers to: by name and, since files get renamed, by UUID.
import { InputError } from '../../core/errors.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { MAX_TAG_BYTES } from '../limits.ts';
import { readBlob } from '../read-blob.ts';
import type { FileSet } from './file-set.ts';
import { OME_OPENING, type OmeBlock, type OmeDocument, parseOme } from './ome-xml.ts';
import type { TiffFile } from './tiff-file.ts';

type Reference = Pick<OmeBlock, 'fileName' | 'uuid'>;

export interface OmeSource {
  document: OmeDocument;
  /** The TIFF or companion file that holds the document. */
  holder: NamedBlob;
}

async function readDocument(file: NamedBlob, files: FileSet, samples: number): Promise<OmeDocument | undefined> {
  const tiff = await files.open(file);
  if (!(tiff instanceof InputError)) return parseOme(await tiff.description(OME_OPENING), samples);
  if (!/\.(ome|xml)$/i.test(file.name) || file.size > MAX_TAG_BYTES) return undefined;
  return parseOme(new TextDecoder().decode(await readBlob(file, 0, file.size)), samples);
}

async function findFile({ fileName, uuid }: Reference, files: FileSet): Promise<NamedBlob | undefined> {
  return files.named(fileName) ?? (await files.withUuid(uuid));
}

/** The document that describes this file's images: its own, or the one that it points to. */
export async function findOmeSource(tiff: TiffFile, own: OmeDocument, files: FileSet): Promise<OmeSource | undefined> {
  if (!own.metadata) return { document: own, holder: tiff.file };
  const holder = await findFile(own.metadata, files);
  const document = holder && (await readDocument(holder, files, tiff.encoding.samples));
  return holder && document && { document, holder };
}

export function referenceKey({ fileName, uuid }: Reference): string {
  return `${fileName}\n${uuid}`;
}

/** The file behind each reference in the document, by `referenceKey`; undefined for those that were not given. */
export async function findOmeFiles({ document, holder }: OmeSource, tiff: TiffFile, files: FileSet) {
  const blocks = document.images.flatMap((image) => image.blocks);
  const references = new Map(blocks.map((block) => [referenceKey(block), block]));
  const found = new Map<string, NamedBlob | undefined>();
  for (const [key, reference] of references) {
    const { fileName, uuid } = reference;
    // Micro-Manager's files do not state their own UUID, but a lone reference can only mean the file at hand.
    if (references.size === 1) found.set(key, tiff.file);
    else if (!fileName && (!uuid || uuid === document.uuid)) found.set(key, holder);
    else found.set(key, await findFile(reference, files));
  }
  return found;
}
