import { InputError } from '../../src/core/errors.ts';

/** A folder stands for the TIFF files in it: acquisition software leaves notes beside them. */
const STACK_FILE = /^[^.].*\.(tiff?|btf|tf8|stk)$/i;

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
  const wanted = entries.filter((entry): entry is FileSystemFileEntry => entry.isFile && STACK_FILE.test(entry.name));
  if (wanted.length === 0) throw new InputError(`${folder.name}: there are no TIFF files in this folder.`);
  return Promise.all(wanted.map((entry) => new Promise<File>((resolve, reject) => entry.file(resolve, reject))));
}
