import { create } from 'zustand';
import type { PanelId, Range, Scale, ViewMode } from '../../src/core/view.ts';
import type { PanelResult, Rendered, RenderRequest } from '../../src/engine/api.ts';
import { type Inputs, useSession } from '../shell/session.ts';

/** All that decides the panels' contents. */
export interface Question extends Omit<RenderRequest, 'colours'> {
  opening: number;
  inputs: Inputs;
  colourMap: number;
}

/** The numbers that came with the pictures on screen; those are in pictures.ts. */
export interface Answer extends Omit<Rendered, 'panels'> {
  question: Question;
  panels: Omit<PanelResult<never>, 'picture'>[];
}

interface Compare {
  first: 'blurred' | 'truth';
  second: 'fista' | 'ista';
  mode: ViewMode;
  /** An index into `COLOUR_MAPS`. */
  colourMap: number;
  contrast: Partial<Record<Scale, Range>>;
  answer: Answer | null;
  /** The panels whose successors have been awaited for a noticeable time. */
  stale: PanelId[];
  /** Why the last render failed. */
  failure: string | null;
}

const FRESH = { first: 'blurred', mode: 'result', contrast: {}, answer: null, failure: null } as const;

export const useCompare = create<Compare>(() => ({ second: 'fista', colourMap: 0, stale: [], ...FRESH }));

useSession.subscribe((now, before) => {
  if (now.opening !== before.opening) useCompare.setState(FRESH);
  // Another movie has other levels.
  else if (now.settings.channel !== before.settings.channel || now.settings.position !== before.settings.position) {
    useCompare.setState({ contrast: {} });
  }
});

export function panelsOf({ first, second }: Pick<Compare, 'first' | 'second'>): PanelId[] {
  return [first, second, 'bd2n2', 'drnn'];
}
