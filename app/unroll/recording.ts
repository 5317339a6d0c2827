// What the engine has recorded, kept up with the controls. It is a cache of pixels, apart from the user's state.
import { create } from 'zustand';
import { messageOf } from '../../src/core/errors.ts';
import { clamp } from '../../src/core/statistics.ts';
import { UNROLLED_METHODS, type UnrolledMethod } from '../../src/core/unrolling.ts';
import type { OpenedLayer, Posed, Run } from '../../src/engine/unroll/api.ts';
import { callEngine, onEngineEvent } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { latestWins } from '../ui/latest-wins.ts';
import { useUnroll, type ViewId } from './unroll-state.ts';

/** All of it is of one excerpt. */
export interface Recording {
  /** Names the excerpt, among all that this page has seen. */
  id: string;
  posed: Posed;
  runs: Record<UnrolledMethod, Run>;
  /** Only for the views that look into a layer. */
  opened?: OpenedLayer & { method: UnrolledMethod; group: number };
}

interface Recorded {
  recording: Recording | null;
  /** The controls have moved on from it. */
  outdated: boolean;
  failure: string | null;
  /** Counts the engine's reports that a network has improved. */
  news: number;
}

const EMPTY: Recorded = { recording: null, outdated: false, failure: null, news: 0 };
const OPENING_VIEWS: ViewId[] = ['inside', 'activation', 'pixel'];
/** Training waits while the layers are recorded, so its news is gathered for this long. */
const NEWS_MS = 1500;

export const useRecording = create<Recorded>(() => EMPTY);

/** Returns what stops it. */
export function startRecording(): () => void {
  let answers = new Map<string, { inputs: unknown[]; value: unknown }>();
  let stopped = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  /** Asks the engine only if something that decides the answer has changed. */
  const answer = async <T>(name: string, inputs: unknown[], ask: () => Promise<T>): Promise<T> => {
    const known = answers.get(name);
    if (known?.inputs.every((input, i) => input === inputs[i])) return known.value as T;
    const value = await ask();
    answers.set(name, { inputs, value });
    return value;
  };

  const record = async (): Promise<Recording> => {
    const { opening, inputs, settings } = useSession.getState();
    const { view, frame, side, centre, method, layer, group, edits } = useUnroll.getState();
    const posed = await answer(
      'posed',
      [opening, inputs, settings, frame, side, centre, useRecording.getState().news],
      () => callEngine<Posed>((engine) => engine.unroll.pose({ settings, frame, side, centre })),
    );
    const id = `${opening} ${posed.version}`;
    const runs = {} as Recording['runs'];
    for (const one of UNROLLED_METHODS) {
      const own = JSON.stringify([edits.filter((edit) => edit.method === one), one === 'bd2n2' && posed.network]);
      runs[one] = await answer(one, [id, inputs, own], () =>
        callEngine<Run>((engine) => engine.unroll.run(one, edits)),
      );
    }
    if (!OPENING_VIEWS.includes(view)) return { id, posed, runs };
    const shown = clamp(layer, 1, posed.layers);
    const opened = await answer('opened', [runs[method], shown, group], async () => ({
      ...(await callEngine<OpenedLayer>((engine) => engine.unroll.openLayer(method, edits, shown, group))),
      method,
      group: posed.calibration.kind === 'image' ? group : 0,
    }));
    return { id, posed, runs, opened };
  };

  const refresh = latestWins(async () => {
    const { stack, opening } = useSession.getState();
    if (stopped || !stack) return;
    const asked = question();
    const isWanted = (): boolean => !stopped && opening === useSession.getState().opening;
    try {
      const recording = await record();
      if (!isWanted()) return;
      useRecording.setState({ recording, failure: null, outdated: question().some((part, i) => part !== asked[i]) });
      share(recording.posed);
    } catch (error) {
      answers = new Map();
      if (isWanted()) useRecording.setState({ recording: null, failure: messageOf(error), outdated: false });
    }
  });

  let last = question();
  const onChange = (): void => {
    const [before, now] = [last, question()];
    last = now;
    if (now[0] !== before[0]) useRecording.setState({ recording: null, failure: null });
    if (now.some((part, i) => part !== before[i])) useRecording.setState({ outdated: true });
    refresh();
  };
  const subscriptions = [
    useUnroll.subscribe(onChange),
    useSession.subscribe(onChange),
    onEngineEvent(({ kind }) => {
      if (kind !== 'changed' && kind !== 'recovered') return;
      timer ??= setTimeout(() => {
        timer = undefined;
        useRecording.setState(({ news }) => ({ news: news + 1 }));
        refresh();
      }, NEWS_MS);
    }),
  ];
  refresh();
  return () => {
    stopped = true;
    for (const unsubscribe of subscriptions) unsubscribe();
    clearTimeout(timer);
    useRecording.setState(EMPTY);
    // An engine that has stopped holds no memory to free.
    callEngine((engine) => engine.unroll.release()).catch(() => undefined);
  };
}

/** What makes a recording outdated, the stack first. Moving through its layers does not. */
function question(): unknown[] {
  const { opening, inputs, settings } = useSession.getState();
  const { frame, side, centre, edits } = useUnroll.getState();
  return [opening, inputs, settings, frame, side, centre, edits];
}

/** This workspace may be the first to hear of the calibration, and of frames that were counted late. */
function share({ calibration, stack }: Posed): void {
  const session = useSession.getState();
  if (JSON.stringify([calibration, stack]) !== JSON.stringify([session.calibration, session.stack]))
    useSession.setState({ calibration, stack });
}
