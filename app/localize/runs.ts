// Starting and stopping runs, and minding that their tables are not lost.
import { LOCALIZE_METHODS, type LocalizeMethod } from '../../src/core/localize-settings.ts';
import type { RunStatus } from '../../src/engine/localize/api.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting } from '../shell/messages.ts';
import { useSession } from '../shell/session.ts';
import { watchUnsaved } from '../shell/unsaved.ts';
import { counted } from '../ui/format.ts';
import { useAnswers } from './answers.ts';
import { useLocalize } from './localize-state.ts';
import { methodsShown } from './panels.ts';

/** For the stack that is open. */
let memory = freshMemory();

function freshMemory() {
  return {
    /** The user has started or stopped a run, so none starts by itself any more. */
    steered: false,
    sampleHasTruth: false,
    /** The methods that the user has run for their own sake, and not as a baseline. */
    wanted: new Set<LocalizeMethod>(),
    saved: new Set<string>(),
  };
}

useSession.subscribe((now, before) => {
  if (now.opening !== before.opening) memory = freshMemory();
});

const identityOf = (method: LocalizeMethod, { found, seconds }: RunStatus): string => `${method} ${found} ${seconds}`;

export function markSaved(method: LocalizeMethod, run: RunStatus): void {
  memory.saved.add(identityOf(method, run));
}

watchUnsaved(() => {
  // A sample can always be localized again.
  if (typeof useSession.getState().inputs.stack === 'string') return null;
  for (const method of LOCALIZE_METHODS) {
    const run = memory.wanted.has(method) && useAnswers.getState().status?.runs[method];
    if (!run || memory.saved.has(identityOf(method, run))) continue;
    if (run.state === 'running') return 'the localizations that are being found';
    if (run.found > 0) return counted(run.found, 'localization');
  }
  return null;
});

function start(): Promise<void> {
  const { settings } = useSession.getState();
  const methods = methodsShown(settings.localize.method, useLocalize.getState().baseline);
  return reporting(() => callEngine((engine) => engine.localize.start(settings, methods)));
}

export function startRun(): Promise<void> {
  memory.steered = true;
  memory.wanted.add(useSession.getState().settings.localize.method);
  useLocalize.setState({ view: 'figure', drawingRegion: false });
  return start();
}

export function cancelRun(): Promise<void> {
  memory.steered = true;
  return reporting(() => callEngine((engine) => engine.localize.cancel()));
}

/** The STORM sample localizes itself while it is on screen. Returns what pauses that, as an effect needs. */
export function playSample(): () => void {
  const own = memory;
  if (useSession.getState().inputs.stack !== 'storm' || own.steered) return () => undefined;
  if (!own.sampleHasTruth) void callEngine((engine) => engine.localize.openTruth('storm sample', null)).catch(ignore);
  own.sampleHasTruth = true;
  void start();
  return () => {
    if (own === memory && !own.steered) void callEngine((engine) => engine.localize.cancel()).catch(ignore);
  };
}

/** An engine that has stopped says so in its banner. */
function ignore(): void {}
