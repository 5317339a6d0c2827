import { create } from 'zustand';
import { messageOf } from '../../src/core/errors.ts';
import { METHOD_NAMES, type Method } from '../../src/core/settings.ts';
import type { EngineEvent } from '../../src/engine/api.ts';
import { outputName } from './download.ts';
import { callEngine, onEngineEvent } from './engine-client.ts';
import { reporting, tell } from './messages.ts';
import { chooseTiffFile } from './output-file.ts';
import { useSession } from './session.ts';

interface Run {
  id: number;
  method: Method;
  progress?: Extract<EngineEvent, { kind: 'export' }>;
}

export const useProcessing = create<{ run: Run | null }>(() => ({ run: null }));

let runs = 0;

onEngineEvent((event) => {
  const { run } = useProcessing.getState();
  if (event.kind === 'export' && event.id === run?.id) useProcessing.setState({ run: { ...run, progress: event } });
});

window.addEventListener('beforeunload', (event) => useProcessing.getState().run && event.preventDefault());

export function processStack(method: Method): Promise<void> {
  return reporting(async () => {
    const file = await chooseTiffFile(outputName(`${method}.tif`));
    const request = { id: ++runs, method, settings: useSession.getState().settings };
    useProcessing.setState({ run: { id: request.id, method } });
    try {
      await callEngine((engine) => engine.exportStack(request, file.handle));
      await file.keep();
      tell('news', `Saved ${file.name}, restored with ${METHOD_NAMES[method]}.`);
    } catch (error) {
      await file.discard().catch(() => undefined);
      if (error instanceof Error && error.name === 'Cancelled')
        tell('news', `Cancelled: ${file.name} was not written.`);
      else tell('error', `${file.name} was not written: ${messageOf(error)}`);
    } finally {
      useProcessing.setState({ run: null });
    }
  });
}

export function cancelProcessing(id: number): Promise<void> {
  return reporting(() => callEngine((engine) => engine.cancel(id)));
}
