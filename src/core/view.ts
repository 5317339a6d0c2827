import type { SceneKind } from './scene.ts';
import type { Method } from './settings.ts';

export type PanelId = 'blurred' | 'truth' | Method;

/** What a method's panel shows: its result x, the residual y − Hx, or the error x − truth. */
export type ViewMode = 'result' | 'residual' | 'error';

/** Panels on one scale share their contrast. The last two are signed. */
export type Scale = 'input' | 'sources' | 'residual' | 'error';

export type Range = [low: number, high: number];

/** In image pixels, from the outer corner of the first: its centre is (0.5, 0.5). */
export interface Point {
  x: number;
  y: number;
}

/** One camera for all panels. */
export interface Camera {
  /** A panel's size in device pixels. */
  width: number;
  height: number;
  centre: Point;
  /** Device pixels to an image pixel. */
  zoom: number;
}

export function scaleOf(panel: PanelId, mode: ViewMode, kind: SceneKind | undefined): Scale {
  if (panel === 'blurred') return 'input';
  if (panel !== 'truth' && mode !== 'result') return mode;
  // A restored image is to be seen as the blurred one is.
  return kind === 'image' ? 'input' : 'sources';
}

export function isSigned(scale: Scale): boolean {
  return scale === 'residual' || scale === 'error';
}
