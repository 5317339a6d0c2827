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

/** A quicker run is a trial of the settings, and is replaced without a question. */
const COSTLY_SECONDS = 30;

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

function unsavedRun(method: LocalizeMethod): RunStatus | undefined {
  // A sample can always be localized again.
  if (typeof useSession.getState().inputs.stack === 'string' || !memory.wanted.has(method)) return undefined;
  const run = useAnswers.getState().status?.runs[method];
  const holdsSomething = run && (run.state === 'running' || run.found > 0);
  return holdsSomething && !memory.saved.has(identityOf(method, run)) ? run : undefined;
}

watchUnsaved(() => {
  const run = LOCALIZE_METHODS.map(unsavedRun).find(Boolean);
  if (!run) return null;
  return run.state === 'running' ? 'the localizations that are being found' : counted(run.found, 'localization');
});

function methodsToRun(): LocalizeMethod[] {
  return methodsShown(useSession.getState().settings.localize.method, useLocalize.getState().baseline);
}

function start(): Promise<void> {
  const { settings } = useSession.getState();
  const methods = methodsToRun();
  return reporting(() => callEngine((engine) => engine.localize.start(settings, methods)));
}

export async function startRun(): Promise<void> {
  const replaced = methodsToRun()
    .map(unsavedRun)
    .find((run) => run?.outdated && run.seconds > COSTLY_SECONDS);
  if (replaced && !window.confirm(`You have not saved ${counted(replaced.found, 'localization')}. Replace them?`))
    return;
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
