import { create } from 'zustand';
import { messageOf } from '../../src/core/errors.ts';
import { METHOD_NAMES, type Method } from '../../src/core/settings.ts';
import type { EngineEvent, ExportRequest } from '../../src/engine/api.ts';
import { outputName } from './download.ts';
import { callEngine, onEngineEvent } from './engine-client.ts';
import { reporting, tell } from './messages.ts';
import { chooseFile } from './output-file.ts';
import { useSession } from './session.ts';
import { watchUnsaved } from './unsaved.ts';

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

watchUnsaved(() => (useProcessing.getState().run ? 'the stack that is being processed' : null), {
  outlastsStack: true,
});

export function processStack(method: Method, output: ExportRequest['output']): Promise<void> {
  return reporting(async () => {
    const { settings, stack } = useSession.getState();
    const frame = output.format === 'png' && stack?.frames !== 1 ? `-frame${output.frame + 1}` : '';
    const file = await chooseFile(outputName(method + frame), output.format);
    const request = { id: ++runs, method, settings, output };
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
