import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { decoderPool } from '../formats/decoder-pool.ts';
import type { Decoders } from '../formats/decoders.ts';

/** `script` is decoder-worker.ts, as built. */
export function decoderThreads(script: URL): Decoders {
  return decoderPool((onDeath) => {
    const worker = new Worker(script).on('error', ({ message }) => onDeath(message));
    return { endpoint: nodeEndpoint(worker), setBusy: (busy) => (busy ? worker.ref() : worker.unref()) };
  }, availableParallelism());
}
