import { type DBSchema, openDB } from 'idb';
import type { ModelCache } from '../engine/model-library.ts';

interface Schema extends DBSchema {
  models: { key: string; value: { bytes: Uint8Array<ArrayBuffer>; savedAt: number }; indexes: { savedAt: number } };
}

const VERSION = 1;
/** A cached model can always be trained again, so the oldest make way. */
const MOST_MODELS = 200;

export function indexedDbCache(): ModelCache {
  const open = () =>
    openDB<Schema>('resolvent', VERSION, {
      upgrade: (database) => database.createObjectStore('models').createIndex('savedAt', 'savedAt'),
    });
  let opened: ReturnType<typeof open> | undefined;
  const database = (): ReturnType<typeof open> => {
    opened ??= open();
    return opened;
  };
  return {
    get: async (key) => (await (await database()).get('models', key))?.bytes,
    async put(key, bytes) {
      const store = await database();
      try {
        await store.put('models', { bytes, savedAt: Date.now() }, key);
      } catch (error) {
        // The browser's own message may be empty.
        if (!(error instanceof DOMException && error.name === 'QuotaExceededError')) throw error;
        throw new Error('its store for this page is full. The model is still in use; keep it with the Save menu.');
      }
      for (const old of (await store.getAllKeysFromIndex('models', 'savedAt')).slice(0, -MOST_MODELS))
        await store.delete('models', old);
    },
  };
}
