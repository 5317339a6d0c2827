import { DIRECTIONS } from '../viewer/keys.ts';
import { goToLayer, nextMethod, nudge, setPresenting, stepLayer, stepView, togglePlaying, useShow } from './actions.ts';
import { useUnroll, VIEWS } from './unroll-state.ts';

const ACTIONS: Record<string, (() => void) | undefined> = {
  ArrowLeft: () => stepLayer(-1),
  ArrowRight: () => stepLayer(1),
  ArrowUp: () => stepView(-1),
  ArrowDown: () => stepView(1),
  PageUp: () => stepView(-1),
  PageDown: () => stepView(1),
  Home: () => goToLayer(0),
  End: () => goToLayer(Number.POSITIVE_INFINITY),
  ' ': togglePlaying,
  m: nextMethod,
  f: () => setPresenting(!useShow.getState().presenting),
  Escape: () => setPresenting(false),
  ...Object.fromEntries(VIEWS.map((view, i) => [i + 1, () => useUnroll.setState({ view })])),
};

export const KEY_HELP = [
  ['← and →', 'Previous and next layer'],
  ['Home and End', 'First and last layer'],
  ['Space', 'Play or pause'],
  ['↑ and ↓, or 1 to 7', 'Previous and next view; a clicker works too'],
  ['M', 'Next method'],
  ['Shift + arrows', 'Move the pixel, or in Problem the excerpt'],
  ['F, and Esc', 'Present, and stop presenting'],
];

/** A control that has the focus keeps the keys that it uses. */
function isTaken(target: Element, key: string): boolean {
  if (target.matches('select, input:not([type=range], [type=checkbox])')) return true;
  if (key === ' ') return target.matches('button, [type=checkbox]');
  return /^(Arrow|Home|End)/.test(key) && target.matches('[type=range], [role=slider], [role=radio]');
}

export function onUnrollKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(target instanceof Element) || (target !== document.body && !target.closest('.unroll'))) return;
  if (isTaken(target, key)) return;
  const direction = event.shiftKey ? DIRECTIONS[key] : undefined;
  const action = ACTIONS[key.length === 1 ? key.toLowerCase() : key];
  if (direction) nudge(direction);
  else if (action) action();
  else return;
  event.preventDefault();
}
