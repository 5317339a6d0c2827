// What would be lost if the page were left, or another stack opened.
import { isEngineAlive } from './engine-client.ts';

interface Watch {
  describe(): string | null;
  outlastsStack: boolean;
}

const watches = new Set<Watch>();

/**
 * `describe` names what is unsaved now, such as `12,000 localizations`, or gives null. `outlastsStack` is for work
 * that opening another stack leaves alone. Returns what ends the watch.
 */
export function watchUnsaved(describe: Watch['describe'], { outlastsStack = false } = {}): () => void {
  const watch = { describe, outlastsStack };
  watches.add(watch);
  return () => watches.delete(watch);
}

/** Each asks the user, if there is anything to lose. */
export function mayReplaceStack(): boolean {
  return mayLose(
    [...watches].filter(({ outlastsStack }) => !outlastsStack),
    'Open another stack',
  );
}

export function mayRestartEngine(): boolean {
  return mayLose([...watches], 'Restart the engine');
}

function mayLose(atStake: Watch[], action: string): boolean {
  // The results of an engine that has died are gone already.
  const lost = isEngineAlive() ? atStake.flatMap(({ describe }) => describe() ?? []) : [];
  return (
    lost.length === 0 ||
    window.confirm(`You have not saved ${new Intl.ListFormat('en').format(lost)}. ${action} anyway?`)
  );
}

window.addEventListener('beforeunload', (event) => {
  if ([...watches].some(({ describe }) => describe() !== null)) event.preventDefault();
});
