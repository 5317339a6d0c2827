import type { ReactNode } from 'react';
import type { LocalizePanel } from '../../src/engine/localize/api.ts';
import { lookOf } from './panels.ts';

export function MethodKey({ id }: { id: LocalizePanel }): ReactNode {
  const { colour, dash } = lookOf(id);
  return (
    <svg className="swatch" viewBox="0 0 23 4" aria-hidden="true">
      <path d="M0 2h23" strokeWidth="3" style={{ stroke: `var(--${colour})`, strokeDasharray: dash.join(' ') }} />
    </svg>
  );
}
