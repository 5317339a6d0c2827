import type { KeyboardEvent } from 'react';
import type { Point } from '../../src/core/view.ts';
import { fit, goToFrame, moveCursor, pan, toggleLine, togglePlaying, ZOOM_STEP, zoom } from './navigation.ts';
import { useView } from './view.ts';

const PAN_STEP = 40;

export const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const ACTIONS: Record<string, (() => void) | undefined> = {
  '+': () => zoom(ZOOM_STEP),
  '=': () => zoom(ZOOM_STEP),
  '-': () => zoom(1 / ZOOM_STEP),
  '0': fit,
  ',': () => goToFrame(useView.getState().frame - 1),
  '.': () => goToFrame(useView.getState().frame + 1),
  ' ': togglePlaying,
};

export const KEY_HELP = [
  ['Drag, or arrows', 'Pan'],
  ['Wheel, or + and −', 'Zoom'],
  ['Double click, or 0', 'Fit the frame'],
  ['Shift + arrows', 'Move the crosshair'],
  [', and .', 'Previous and next frame'],
  ['Space', 'Play or pause'],
  ['P', 'Line profile; a drag then draws it'],
  ['Shift + drag', 'Pan while the profile is open'],
];

export function onPanelKey(event: KeyboardEvent, toggleProfile = toggleLine): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = DIRECTIONS[event.key];
  const action = event.key.toLowerCase() === 'p' ? toggleProfile : ACTIONS[event.key];
  if (action) action();
  else if (!direction) return;
  else if (event.shiftKey) moveCursor(direction);
  else pan({ x: direction.x * PAN_STEP * devicePixelRatio, y: direction.y * PAN_STEP * devicePixelRatio });
  event.preventDefault();
}
