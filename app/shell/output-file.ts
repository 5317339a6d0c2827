import { download } from './download.ts';

declare global {
  interface Window {
    showSaveFilePicker?(options: { suggestedName: string; types: object[] }): Promise<FileSystemFileHandle>;
  }
  interface FileSystemFileHandle {
    remove?(): Promise<void>;
  }
}

/** A file on disk that a stream of any length can be written to. */
export interface OutputFile {
  name: string;
  handle: FileSystemFileHandle;
  keep(): Promise<void>;
  discard(): Promise<void>;
}

const STAGING_FOLDER = 'exports-v1';
/** Nothing tells a page when its download has ended, so a staged file is removed by a much later export. */
const STAGED_LIFE_MS = 24 * 3600 * 1000;

const FILE_TYPES = {
  tiff: { description: 'TIFF stack', accept: { 'image/tiff': ['.tif', '.tiff'] } },
  png: { description: 'PNG picture', accept: { 'image/png': ['.png'] } },
  csv: { description: 'CSV table', accept: { 'text/csv': ['.csv'] } },
  hdf5: { description: 'HDF5 table', accept: { 'application/x-hdf5': ['.hdf5', '.h5'] } },
  yaml: { description: 'YAML description', accept: { 'application/yaml': ['.yaml'] } },
};

export type OutputFormat = keyof typeof FILE_TYPES;

export async function chooseFile(stem: string, format: OutputFormat): Promise<OutputFile> {
  const name = stem + Object.values(FILE_TYPES[format].accept)[0][0];
  if (!window.showSaveFilePicker) return stagedFile(name);
  const handle = await window.showSaveFilePicker({ suggestedName: name, types: [FILE_TYPES[format]] });
  return {
    name: handle.name,
    handle,
    keep: async () => undefined,
    // The dialog leaves an empty file. One with anything in it is the user's.
    discard: async () => ((await handle.getFile()).size === 0 ? handle.remove?.() : undefined),
  };
}

/** Written in the origin-private file system, then downloaded from there. */
async function stagedFile(name: string): Promise<OutputFile> {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(STAGING_FOLDER, { create: true });
  for await (const old of folder.keys()) {
    // Another tab may still hold it.
    if (Date.now() - Number.parseInt(old, 10) > STAGED_LIFE_MS) await folder.removeEntry(old).catch(() => undefined);
  }
  const handle = await folder.getFileHandle(
    `${Date.now()}-${crypto.randomUUID()}${name.slice(name.lastIndexOf('.'))}`,
    { create: true },
  );
  return {
    name,
    handle,
    keep: async () => download(await handle.getFile(), name),
    discard: () => folder.removeEntry(handle.name),
  };
}
