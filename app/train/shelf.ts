// The shelf as the page knows it, and what can be done to it.
import { create } from 'zustand';
import { messageOf } from '../../src/core/errors.ts';
import type { ShelfEntry } from '../../src/engine/train/api.ts';
import { download } from '../shell/download.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting, tell } from '../shell/messages.ts';
import { loadModel } from '../shell/open.ts';

export const useShelf = create<{ entries: ShelfEntry[] | null; failure: string | null }>(() => ({
  entries: null,
  failure: null,
}));

/** The entry that each model in use came from. */
export const shelfIds = new WeakMap<File, string>();

export async function readShelf(): Promise<void> {
  try {
    useShelf.setState({ entries: await callEngine((engine) => engine.train.shelf()), failure: null });
  } catch (error) {
    useShelf.setState({ failure: messageOf(error) });
  }
}

/** Asks the browser not to clear the shelf when the disk runs short. It may say no. */
export function noticeShelved(): Promise<void> {
  void navigator.storage.persist();
  return readShelf();
}

/** A file that is refused does not hold up the others. */
export async function addToShelf(files: File[]): Promise<void> {
  for (const file of files) {
    await reporting(async () => {
      const { name } = await callEngine((engine) => engine.train.shelve(file));
      tell('news', `${file.name} is on the shelf, as “${name}”.`);
      await noticeShelved();
    });
  }
}

export async function rename({ id }: ShelfEntry, name: string): Promise<void> {
  await reporting(() => callEngine((engine) => engine.train.rename(id, name)));
  await readShelf();
}

export async function remove({ id, name }: ShelfEntry): Promise<void> {
  if (!window.confirm(`Delete “${name}” from the shelf? This cannot be undone.`)) return;
  await reporting(() => callEngine((engine) => engine.train.remove(id)));
  await readShelf();
}

export function downloadEntry(entry: ShelfEntry): Promise<void> {
  return reporting(async () => {
    const file = await fileOf(entry);
    download(file, file.name);
  });
}

export function putToUse(entry: ShelfEntry): Promise<void> {
  return reporting(async () => {
    const file = await fileOf(entry);
    shelfIds.set(file, entry.id);
    await loadModel(file);
    tell('news', `Compare and Unroll now use “${entry.name}”.`);
  });
}

async function fileOf({ id, name }: ShelfEntry): Promise<File> {
  return new File([await callEngine((engine) => engine.train.shelvedFile(id))], `${name}.safetensors`);
}
