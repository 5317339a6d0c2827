// What would be lost if the page were left, or another stack opened.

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

/** Asks the user, if there is anything to lose. */
export function mayReplaceStack(): boolean {
  const lost = [...watches].flatMap(({ describe, outlastsStack }) => (outlastsStack ? [] : (describe() ?? [])));
  const list = new Intl.ListFormat('en').format(lost);
  return lost.length === 0 || window.confirm(`You have not saved ${list}. Open another stack anyway?`);
}

window.addEventListener('beforeunload', (event) => {
  if ([...watches].some(({ describe }) => describe() !== null)) event.preventDefault();
});
