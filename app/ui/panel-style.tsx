import type { ReactNode } from 'react';
import { METHOD_NAMES } from '../../src/core/settings.ts';
import type { PanelId } from '../../src/core/view.ts';

export const PANEL_NAMES: Record<PanelId, string> = { blurred: 'Blurred', truth: 'Truth', ...METHOD_NAMES };

/** Each has a dash as well as a colour (`--id` in theme.css), so that colour is never the only sign. */
export const PANEL_DASHES: Record<PanelId, number[]> = {
  blurred: [1.5, 2.5],
  truth: [1.5, 2.5, 1.5, 6],
  ista: [3, 3],
  fista: [7, 3],
  bd2n2: [],
  drnn: [8, 2.5, 2, 2.5],
  wiener: [13, 3],
  'richardson-lucy': [7, 2, 2, 2, 2, 2],
};

export function strokeOf(id: PanelId): { stroke: string; strokeDasharray: string } {
  return { stroke: `var(--${id})`, strokeDasharray: PANEL_DASHES[id].join(' ') };
}

export function Swatch({ id }: { id: PanelId }): ReactNode {
  return (
    <svg className="swatch" viewBox="0 0 23 4" aria-hidden="true">
      <path d="M0 2h23" strokeWidth="3" style={strokeOf(id)} />
    </svg>
  );
}
