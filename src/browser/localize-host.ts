import { type Remote, transfer, wrap } from 'comlink';
import type { LocalizeApi } from '../engine/localize/api.ts';
import { readDarkFrames } from '../engine/localize/dark-frames.ts';
import { LocalizeWorkspace } from '../engine/localize/workspace.ts';
import type { Workbench } from '../engine/workbench.ts';
import { openStack } from '../formats/open-stack.ts';
import { endOfLife } from './life-lock.ts';
import { startWorker } from './start-worker.ts';
import type { RemoteDesk } from './table-worker.ts';
import tableWorkerUrl from './table-worker.ts?worker&url';

export function localizeHost(workbench: Workbench<ImageBitmap>): LocalizeApi {
  let listener: (() => void) | undefined;
  let opened: LocalizeWorkspace<ImageBitmap> | undefined;
  let started: Remote<RemoteDesk> | undefined;

  const desk = (): Remote<RemoteDesk> => {
    if (started) return started;
    const worker = startWorker(tableWorkerUrl, 'tables');
    // Restarting the engine is the way out of either.
    const report = (message: string): void => workbench.host.emit({ kind: 'broken', message });
    worker.addEventListener('error', ({ message }) => report(message || 'The code for tables could not be loaded.'));
    started = wrap<RemoteDesk>(worker);
    void started
      .lifeLock()
      .then(endOfLife)
      .then(() => report('The browser ended the worker that held the tables, perhaps for lack of memory.'));
    return started;
  };
  const workspace = (): LocalizeWorkspace<ImageBitmap> => {
    opened ??= new LocalizeWorkspace(workbench, desk(), () => listener?.());
    return opened;
  };
  workbench.onReset((cause) => {
    if (cause !== 'opened') return;
    void opened?.dispose();
    opened = undefined;
  });

  return {
    async watch(next) {
      listener = next;
    },
    status: async (settings, frame) => workspace().status(settings, frame),
    rest: async () => opened?.rest(),
    async draw(request) {
      const drawn = await workspace().draw(request);
      return transfer(
        drawn,
        drawn.flatMap(({ picture }) => picture ?? []),
      );
    },
    profiles: async (panels, band) => workspace().profiles(panels, band),
    start: async (settings, methods) => workspace().start(settings, methods),
    cancel: async () => opened?.cancel(),
    rows: async (method, first, count) => desk().rows(workspace().order(method), first, count),
    save: async (method, format, target) => desk().save(workspace().order(method), format, target),
    file: async (method, format) => desk().blob(workspace().order(method), format),
    openTruth: async (truth, pixelSizeNm) => workspace().openTruth(truth, pixelSizeNm),
    closeTruth: async () => opened?.closeTruth(),
    readDark: async (files) => readDarkFrames(await openStack(files)),
  };
}
