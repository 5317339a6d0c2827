// What a drag in a panel draws: the region, or the profile's line.
import { clamp } from '../../src/core/statistics.ts';
import type { Point } from '../../src/core/view.ts';
import { useSession } from '../shell/session.ts';
import { visibleRegion } from '../viewer/camera.ts';
import { withCamera } from '../viewer/navigation.ts';
import type { Drawing } from '../viewer/pointer.ts';
import { changeChoices, type LocalizeView, useLocalize } from './localize-state.ts';

/** In camera pixels. */
const USUAL_BAND = 2;

export function showsProfile({ view, tab, drawerOpen }: LocalizeView): boolean {
  return view === 'figure' && drawerOpen && tab === 'profile';
}

export function drawing(): Drawing | undefined {
  const view = useLocalize.getState();
  return view.drawingRegion ? drawRegion : showsProfile(view) ? drawLine : undefined;
}

export function toggleProfile(): void {
  useLocalize.setState((view) =>
    showsProfile(view) ? { tab: 'filters' } : { view: 'figure', tab: 'profile', drawerOpen: true },
  );
}

/** A first line runs across the middle of what is in view. */
export function ensureLine(): void {
  if (useLocalize.getState().line) return;
  withCamera((camera, stack) => {
    const [from, to] = visibleRegion(camera, stack);
    const across = (share: number): Point => ({ x: from.x + share * (to.x - from.x), y: (from.y + to.y) / 2 });
    drawLine(across(0.35), across(0.65));
  });
}

export function drawLine(from: Point, to: Point): void {
  if (from.x === to.x && from.y === to.y) return;
  useLocalize.setState(({ line }) => ({ line: { from, to, width: line?.width ?? USUAL_BAND } }));
}

/** It takes in every pixel that the drag touches. */
function drawRegion(from: Point, to: Point, ended: boolean): void {
  const { stack } = useSession.getState();
  if (!stack) return;
  const span = (a: number, b: number, size: number): [number, number] => {
    const [first, last] = [Math.min(a, b), Math.max(a, b)].map((at) => clamp(Math.floor(at), 0, size - 1));
    return [first, last - first + 1];
  };
  const [[left, width], [top, height]] = [span(from.x, to.x, stack.width), span(from.y, to.y, stack.height)];
  changeChoices({ region: { left, top, width, height } });
  if (ended) useLocalize.setState({ drawingRegion: false });
}
