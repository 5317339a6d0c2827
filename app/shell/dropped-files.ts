import { InputError } from '../../src/core/errors.ts';
import { isImageName, isTiffName } from '../../src/core/file-names.ts';

/** A folder also holds notes and hidden files. */
export function imagesAmong<Entry extends { name: string }>(files: Entry[], folder: string): Entry[] {
  const images = files.filter(({ name }) => isImageName(name));
  if (images.length === 0) throw new InputError(`${folder}: there are no TIFF, PNG or JPEG files in this folder.`);
  return images;
}

type Use = 'stack' | 'settings' | 'models' | 'tables';

/** Acquisition programs leave these beside their stacks. */
const SIDECAR = /(metadata|comments|display_?settings|display_and_comments)\.(txt|json)$/i;
const USES: [Use, RegExp][] = [
  ['settings', /\.json$/i],
  ['models', /\.safetensors$/i],
  ['tables', /\.(csv|tsv|txt)$/i],
];

export function sortedByUse(files: File[]): Record<Use, File[]> {
  const sorted: Record<Use, File[]> = { stack: [], settings: [], models: [], tables: [] };
  const hasTiff = files.some(({ name }) => isTiffName(name));
  for (const file of files) {
    const use = hasTiff && SIDECAR.test(file.name) ? undefined : USES.find(([, name]) => name.test(file.name))?.[0];
    sorted[use ?? 'stack'].push(file);
  }
  return sorted;
}

export async function droppedFiles({ items }: DataTransfer): Promise<{ files: File[]; inFolders: File[] }> {
  // The items can be read only until the event returns.
  const dropped = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const folders = dropped.flatMap(({ entry }) =>
    entry?.isDirectory ? filesIn(entry as FileSystemDirectoryEntry) : [],
  );
  return {
    files: dropped.flatMap(({ entry, file }) => (entry?.isDirectory ? [] : (file ?? []))),
    inFolders: (await Promise.all(folders)).flat(),
  };
}

/** All of them: the reader knows which belong to the stack, and names the others. */
async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const nextBatch = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries: FileSystemEntry[] = [];
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) entries.push(...batch);
  const files = entries.filter((entry): entry is FileSystemFileEntry => entry.isFile);
  const inner = entries.find(({ isDirectory }) => isDirectory);
  if (inner && !files.some(({ name }) => isImageName(name))) {
    throw new InputError(
      `${folder.name}: the folder holds no images of its own; drop one inside it, such as ${inner.name}.`,
    );
  }
  if (files.length === 0) throw new InputError(`${folder.name}: the folder holds no files.`);
  return Promise.all(files.map((entry) => new Promise<File>((resolve, reject) => entry.file(resolve, reject))));
}
