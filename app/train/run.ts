// The run of training that the engine has, and what can be done to it.
import { create } from 'zustand';
import type { TrainStatus } from '../../src/engine/train/api.ts';
import { download, outputName } from '../shell/download.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting } from '../shell/messages.ts';
import { useSession } from '../shell/session.ts';
import { watchUnsaved } from '../shell/unsaved.ts';
import { noticeShelved } from './shelf.ts';
import { TRAIN_DEFAULTS, useTrain } from './train-state.ts';

interface Run {
  status: TrainStatus;
  /** The user's own, to learn from. */
  pictures: File[];
  /** The step at which the network was last downloaded. */
  downloadedAt: number | null;
}

const IDLE: TrainStatus = {
  version: -1,
  phase: 'idle',
  note: null,
  secondsLeft: null,
  showing: null,
  shelved: false,
  shelfFailure: null,
};

export const useRun = create<Run>(() => ({ status: IDLE, pictures: [], downloadedAt: null }));

export function stepOf({ showing }: TrainStatus): number {
  return showing?.history.at(-1)?.step ?? 0;
}

export function isUnderWay({ phase }: TrainStatus): boolean {
  return phase === 'running' || phase === 'paused';
}

function isUnsaved(): boolean {
  const { status, downloadedAt } = useRun.getState();
  return stepOf(status) > 0 && !status.shelved && downloadedAt !== stepOf(status);
}

watchUnsaved(() => (isUnsaved() ? 'a network in Train that is not on the shelf' : null));

let following = false;

/** Goes on in the other workspaces too, as training does. */
async function follow(): Promise<void> {
  if (following) return;
  following = true;
  try {
    for (let before = IDLE; ; ) {
      const { version } = before;
      const status = await callEngine<TrainStatus>((engine) => engine.train.statusAfter(version));
      useRun.setState({ status });
      if (status.shelved && !before.shelved) void noticeShelved();
      before = status;
    }
  } catch {
    // The engine has stopped, and the run with it. The page says so already.
    useRun.setState({ status: IDLE });
    following = false;
  }
}

function mayDiscard(): boolean {
  return !isUnsaved() || window.confirm('The network that is being trained is not on the shelf. Discard it?');
}

/** Starts, or goes on. With `stepping` it pauses at the next report. */
export function advance(stepping: boolean): Promise<void> {
  return reporting(async () => {
    const { status, pictures } = useRun.getState();
    if (isUnderWay(status)) return callEngine((engine) => engine.train.resume(stepping));
    if (!mayDiscard()) return;
    const { settings } = useSession.getState();
    useRun.setState({ downloadedAt: null });
    await callEngine((engine) => engine.train.start(useTrain.getState(), settings, { pictures, stepping }));
    void follow();
  });
}

export function pause(): Promise<void> {
  return reporting(() => callEngine((engine) => engine.train.pause()));
}

export function keep(): Promise<void> {
  return reporting(() => callEngine((engine) => engine.train.keep()));
}

/** Ends the run. With none, the choices go back to their defaults. */
export function reset(): Promise<void> {
  return reporting(async () => {
    if (useRun.getState().status.phase === 'idle') useTrain.setState(TRAIN_DEFAULTS);
    else if (mayDiscard()) await callEngine((engine) => engine.train.discard());
  });
}

export function downloadModel(): Promise<void> {
  return reporting(async () => {
    const { status } = useRun.getState();
    const bytes = await callEngine((engine) => engine.train.modelFile());
    download(new Blob([bytes]), outputName(`${status.showing?.shapes.latest.method}.safetensors`));
    useRun.setState({ downloadedAt: stepOf(status) });
  });
}
