import { decoderPool } from '../formats/decoder-pool.ts';
import type { Decoders } from '../formats/decoders.ts';
import workerUrl from './decoder-worker.ts?worker&url';
import { startWorker } from './start-worker.ts';

export function decoderThreads(): Decoders {
  return decoderPool(
    (onDeath) => {
      const worker = startWorker(workerUrl, 'decoder');
      worker.addEventListener('error', (event) => {
        // Otherwise it would pass for a crash of the worker that started this one.
        event.preventDefault();
        worker.terminate();
        onDeath(event.message || 'its code could not be loaded');
      });
      return { endpoint: worker };
    },
    navigator.hardwareConcurrency,
    { eager: true },
  );
}
