import { InputError } from '../../src/core/errors.ts';

const TIFF_FILE = /^[^.].*\.(tiff?|btf|tf8|stk)$/i;
const PICTURE_FILE = /^[^.].*\.(png|jpe?g)$/i;

/** A folder also holds notes and hidden files. */
export function imagesAmong<Entry extends { name: string }>(files: Entry[], folder: string): Entry[] {
  const images = files.filter(({ name }) => TIFF_FILE.test(name) || PICTURE_FILE.test(name));
  if (images.length === 0) throw new InputError(`${folder}: there are no TIFF, PNG or JPEG files in this folder.`);
  return images;
}

export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  // The items can be read only until the event returns.
  const dropped = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const files = dropped.map(({ entry, file }) =>
    entry?.isDirectory ? stackIn(entry as FileSystemDirectoryEntry) : (file ?? []),
  );
  return (await Promise.all(files)).flat();
}

async function stackIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const nextBatch = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries: FileSystemEntry[] = [];
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) entries.push(...batch);
  const images = imagesAmong(
    entries.filter((entry): entry is FileSystemFileEntry => entry.isFile),
    folder.name,
  );
  // A PNG or JPEG beside TIFF files is a thumbnail or a figure, and not a frame.
  const tiffs = images.filter(({ name }) => TIFF_FILE.test(name));
  const wanted = tiffs.length > 0 ? tiffs : images;
  return Promise.all(wanted.map((entry) => new Promise<File>((resolve, reject) => entry.file(resolve, reject))));
}
