import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { InputError, messageOf } from '../core/errors.ts';
import type { ShelfEntry } from '../engine/train/api.ts';
import type { ShelfStore } from '../engine/train/shelf.ts';

/** The files lie apart, so that listing the shelf reads none of them. */
interface Schema extends DBSchema {
  entries: { key: string; value: ShelfEntry };
  files: { key: string; value: Uint8Array<ArrayBuffer> };
}

/** Apart from the cache of models, whose oldest make way. */
const NAME = 'resolvent-shelf';
const VERSION = 1;

const CAUSES: Record<string, string | undefined> = {
  QuotaExceededError:
    'The browser’s storage is full, so the model is not on the shelf. Download it, or delete others and try again. Nothing on the shelf was lost.',
  VersionError: 'The shelf was last used by a newer Resolvent. Reload the page to update.',
};

/** The database is open only while it is used, so that it never holds up a newer version in another tab. */
async function withShelf<T>(use: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  try {
    const database = await openDB<Schema>(NAME, VERSION, {
      upgrade(empty) {
        empty.createObjectStore('entries', { keyPath: 'id' });
        empty.createObjectStore('files');
      },
    });
    return await use(database).finally(() => database.close());
  } catch (error) {
    throw new InputError(CAUSES[(error as Error).name] ?? `The browser cannot use the shelf: ${messageOf(error)}`);
  }
}

export const indexedDbShelf: ShelfStore = {
  entries: () => withShelf((database) => database.getAll('entries')),
  file: (id) => withShelf((database) => database.get('files', id)),
  put: (entry, file) =>
    withShelf(async (database) => {
      const both = database.transaction(['entries', 'files'], 'readwrite', { durability: 'strict' });
      await Promise.all([
        both.done,
        both.objectStore('entries').put(entry),
        file && both.objectStore('files').put(file, entry.id),
      ]);
    }),
  remove: (id) =>
    withShelf(async (database) => {
      const both = database.transaction(['entries', 'files'], 'readwrite');
      await Promise.all([both.done, both.objectStore('entries').delete(id), both.objectStore('files').delete(id)]);
    }),
};
