import { create } from 'zustand';
import type { Camera, Point } from '../../src/core/view.ts';
import { useSession } from '../shell/session.ts';
import type { Size } from '../ui/use-size.ts';
import { type Aim, fitted } from './camera.ts';

/** From one pixel to another. */
export type Line = [from: Point, to: Point];

/** What linked panels have in common. */
interface View {
  /** A panel's size in device pixels, and how many of those make a CSS pixel. */
  panel: (Size & { ratio: number }) | null;
  /** Null shows the whole frame. */
  aim: Aim | null;
  /** The pixel under the crosshair. */
  cursor: Point | null;
  /** While there is a line, dragging draws it anew. */
  line: Line | null;
  frame: number;
  playing: boolean;
}

const FRESH = { aim: null, cursor: null, line: null, frame: 0, playing: false };

export const useView = create<View>(() => ({ panel: null, ...FRESH }));

// An engine that was restarted has the same stack again, and the user keeps their place in it.
useSession.subscribe((now, before) => {
  const restarted = !before.stack && now.inputs.stack === before.inputs.stack;
  if (now.opening !== before.opening && !restarted) useView.setState(FRESH);
});

export function cameraOf({ panel, aim }: Pick<View, 'panel' | 'aim'>, frame: Size | null): Camera | null {
  return panel && frame && { width: panel.width, height: panel.height, ...(aim ?? fitted(panel, frame)) };
}
