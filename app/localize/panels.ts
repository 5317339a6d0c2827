import type { LocalizeMethod } from '../../src/core/localize-settings.ts';
import type { LocalizePanel } from '../../src/engine/localize/api.ts';
import { PANEL_DASHES } from '../ui/panel-style.tsx';
import type { LocalizeView } from './localize-state.ts';

export const NAMES: Record<LocalizePanel, string> = {
  widefield: 'Widefield',
  gaussian: 'Gaussian fitting',
  fista: 'FISTA',
  bd2n2: 'BD²N²',
  frame: 'Detections',
  model: 'Model',
  residual: 'Residual',
};

/** The method's own colour and dash, where it has them in the other workspaces too. */
export function lookOf(id: LocalizePanel): { label: string; colour: string; dash: number[] } {
  if (id === 'gaussian') return { label: NAMES[id], colour: 'gaussian', dash: [4, 2.5] };
  const colour = id === 'fista' || id === 'bd2n2' ? id : 'blurred';
  return { label: NAMES[id], colour, dash: PANEL_DASHES[colour] };
}

/** The chosen method comes last. */
export function methodsShown(method: LocalizeMethod, baseline: boolean): LocalizeMethod[] {
  return baseline && method !== 'gaussian' ? ['gaussian', method] : [method];
}

export function figurePanels(method: LocalizeMethod, baseline: boolean): LocalizePanel[] {
  return ['widefield', ...methodsShown(method, baseline)];
}

export function panelsOn({ view, baseline, enlarged }: LocalizeView, method: LocalizeMethod): LocalizePanel[] {
  const all: LocalizePanel[] = view === 'frame' ? ['frame', 'model', 'residual'] : figurePanels(method, baseline);
  return enlarged === null ? all : [all[Math.min(enlarged, all.length - 1)]];
}
