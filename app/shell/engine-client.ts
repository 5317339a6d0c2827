import { proxy, type Remote, wrap } from 'comlink';
import { endOfLife, startEngineWorker } from '../../src/browser/engine-worker.ts';
import { Cancelled, GpuError, messageOf } from '../../src/core/errors.ts';
import type { EngineApi, EngineEvent, WorkspaceApis } from '../../src/engine/api.ts';
import { useSession } from './session.ts';

let connection: { worker: Worker; engine: Remote<EngineApi & WorkspaceApis>; started: Promise<void> } | undefined;
const listeners = new Set<(event: EngineEvent) => void>();
/** Calls to a dead worker are never answered, so they are failed from here. */
const unanswered = new Set<(error: Error) => void>();

/** Starts an engine, unless a sound one is running. */
export function ensureEngine(): void {
  const { breakdown } = useSession.getState();
  if (connection && breakdown === null) return;
  if (breakdown !== null) breakDown(breakdown);
  useSession.setState({ breakdown: null, adapter: undefined, stack: null });
  const worker = startEngineWorker();
  worker.addEventListener('error', ({ message }) => breakDown(message || 'Its code could not be loaded.'));
  const engine = wrap<EngineApi & WorkspaceApis>(worker);
  const emit = proxy((event: EngineEvent): void => {
    // The worker lives on without a GPU, so that results can still be saved.
    if (event.kind === 'broken') useSession.setState({ breakdown: event.message });
    for (const listener of listeners) listener(event);
  });
  const started = engine.start(emit, document.baseURI).then(
    (adapter) => {
      useSession.setState({ adapter });
      if (!adapter) throw new Cancelled('There is no WebGPU adapter.');
      const onEnd = (): void => void (connection?.worker === worker && breakDown('The browser ended its worker.'));
      void engine.lifeLock().then(endOfLife).then(onEnd);
    },
    (error) => breakDown(messageOf(error)),
  );
  connection = { worker, engine, started };
}

/** Calls made while the engine starts wait for it, and keep their order. */
export async function callEngine<T>(call: (engine: Remote<EngineApi & WorkspaceApis>) => Promise<T>): Promise<T> {
  if (!connection) throw new Error('The engine has stopped. Restart it first.');
  const { engine, started } = connection;
  return new Promise<T>((resolve, reject) => {
    unanswered.add(reject);
    started
      .then(() => call(engine))
      .then(resolve, reject)
      .finally(() => unanswered.delete(reject));
  });
}

/** It may have lost its GPU, and still hold results. */
export function isEngineAlive(): boolean {
  return connection !== undefined;
}

export function onEngineEvent(listener: (event: EngineEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function breakDown(reason: string): void {
  connection?.worker.terminate();
  connection = undefined;
  useSession.setState(({ breakdown }) => ({ breakdown: breakdown ?? reason }));
  for (const reject of unanswered) reject(new GpuError(reason));
  unanswered.clear();
}
