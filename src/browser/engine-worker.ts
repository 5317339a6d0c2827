import workerUrl from '../worker.ts?worker&url';
import { startWorker } from './start-worker.ts';

export { endOfLife } from './life-lock.ts';

export function startEngineWorker(): Worker {
  return startWorker(workerUrl, 'engine');
}
