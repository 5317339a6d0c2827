import { proxy, type Remote, wrap } from 'comlink';
import { GpuError } from '../../src/core/errors.ts';
import type { EngineApi, EngineEvent } from '../../src/engine/api.ts';
import { useSession } from './session.ts';

let connection: { worker: Worker; engine: Remote<EngineApi> } | undefined;
const listeners = new Set<(event: EngineEvent) => void>();
/** Calls to a dead worker are never answered, so they are failed from here. */
const unanswered = new Set<(error: Error) => void>();

export async function startEngine(): Promise<void> {
  const worker = new Worker(new URL('../../src/worker.ts', import.meta.url), { type: 'module' });
  worker.addEventListener('error', ({ message }) => breakDown(message || 'Its code could not be loaded.'));
  connection = { worker, engine: wrap<EngineApi>(worker) };
  const emit = proxy((event: EngineEvent): void => {
    for (const listener of listeners) listener(event);
  });
  useSession.setState({ adapter: await callEngine((engine) => engine.start(emit, document.baseURI)) });
}

export async function callEngine<T>(call: (engine: Remote<EngineApi>) => Promise<T>): Promise<T> {
  if (!connection) throw new GpuError('The engine has stopped.');
  const { engine } = connection;
  try {
    return await new Promise<T>((resolve, reject) => {
      unanswered.add(reject);
      call(engine)
        .then(resolve, reject)
        .finally(() => unanswered.delete(reject));
    });
  } catch (error) {
    // A device that has failed once fails everything after.
    if (error instanceof Error && error.name === 'GpuError') breakDown(error.message);
    throw error;
  }
}

export function onEngineEvent(listener: (event: EngineEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function breakDown(reason: string): void {
  connection?.worker.terminate();
  connection = undefined;
  useSession.setState(({ breakdown }) => ({ breakdown: breakdown ?? reason }));
  for (const reject of unanswered) reject(new GpuError(reason));
  unanswered.clear();
}
