import { create } from 'zustand';
import type { SceneKind } from '../../src/core/scene.ts';
import type { PanelId, Range, Scale, ViewMode } from '../../src/core/view.ts';
import type { PanelResult, Rendered, RenderRequest } from '../../src/engine/api.ts';
import { type Inputs, kindOf, useSession } from '../shell/session.ts';
import { GREY } from '../viewer/colour-maps.ts';

/** All that decides the panels' contents. */
export interface Question extends Omit<RenderRequest, 'colours'> {
  opening: number;
  inputs: Inputs;
  kind: SceneKind | undefined;
  colourMap: number;
}

/** The numbers that came with the pictures on screen; those are in pictures.ts. */
export interface Answer extends Omit<Rendered, 'panels'> {
  question: Question;
  /** `drawn` if a picture came with this answer. */
  panels: (Omit<PanelResult<never>, 'picture'> & { drawn: boolean })[];
}

interface Compare {
  /** No two alike. */
  panels: PanelId[];
  mode: ViewMode;
  /** Indices into `COLOUR_MAPS`. */
  colourMaps: Record<SceneKind, number>;
  contrast: Partial<Record<Scale, Range>>;
  answer: Answer | null;
  /** What λ was when it was last automatic. Its slider is centred on this, which stays put while the slider moves. */
  typicalLambda: number | null;
  /** The panels whose successors have been awaited for a noticeable time. */
  stale: PanelId[];
  /** Why the last render failed. */
  failure: string | null;
}

const USUAL_PANELS: PanelId[] = ['blurred', 'fista', 'bd2n2', 'drnn'];
const FRESH = { mode: 'result', contrast: {}, answer: null, typicalLambda: null, failure: null } as const;

export const useCompare = create<Compare>(() => ({
  panels: USUAL_PANELS,
  colourMaps: { spikes: 0, image: GREY },
  stale: [],
  ...FRESH,
}));

useSession.subscribe((now, before) => {
  if (now.opening !== before.opening) {
    useCompare.setState(FRESH);
    forgetTruth();
  }
  // Another movie has other levels, and so have the results for another kind of scene.
  const keys = ['channel', 'position', 'scene'] as const;
  if (keys.some((key) => now.settings[key] !== before.settings[key])) useCompare.setState({ contrast: {} });
});

/** What is already in another panel changes places with this one's. */
export function showInPanel(slot: number, id: PanelId): void {
  useCompare.setState(({ panels }) => ({
    panels: panels.map((other, i) => (i === slot ? id : other === id ? panels[slot] : other)),
  }));
}

/** Puts away the views that need a truth. */
export function forgetTruth(): void {
  const { panels, mode } = useCompare.getState();
  const spare = USUAL_PANELS.find((id) => !panels.includes(id));
  if (spare && panels.includes('truth')) showInPanel(panels.indexOf('truth'), spare);
  if (mode === 'error') useCompare.setState({ mode: 'result' });
}

/** Whose colour map is in use. Before the survey, a single frame is likelier an image, and is spared a flash of colour. */
export function colourKindOf(session: ReturnType<typeof useSession.getState>): SceneKind {
  return kindOf(session) ?? (session.stack?.frames === 1 ? 'image' : 'spikes');
}

export function hasPending({ answer }: Compare): boolean {
  return answer?.panels.some(({ pending }) => pending) ?? false;
}
