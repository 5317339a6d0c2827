import type { ReactNode } from 'react';
import type { PanelId } from '../../src/core/view.ts';
import { MenuButton } from '../ui/menu-button.tsx';
import { PANEL_NAMES, Swatch } from '../ui/panel-style.tsx';
import { showInPanel, useCompare } from './compare-state.ts';

const CHOICES: [PanelId, string][] = [
  ['blurred', 'What the methods are given'],
  ['truth', 'What they are scored against'],
  ['ista', 'Iterative shrinkage'],
  ['fista', 'The same, with momentum'],
  ['bd2n2', 'The iterations unrolled, and trained'],
  ['drnn', 'A network from patch to patch'],
  ['wiener', 'The classic linear filter'],
  ['richardson-lucy', 'The classic iteration for photon counts'],
];

/** A panel's title, which is also the menu of what it can show. */
export function PanelChoice({ slot, id }: { slot: number; id: PanelId }): ReactNode {
  const hasTruth = useCompare((state) => Boolean(state.answer?.truthName));
  const items = CHOICES.filter(([other]) => other !== 'truth' || hasTruth).map(([other, detail]) => ({
    label: PANEL_NAMES[other],
    detail,
    mark: <Swatch id={other} />,
    run: () => showInPanel(slot, other),
  }));
  return (
    <MenuButton
      className="button panel-choice"
      name={`${PANEL_NAMES[id]}: show something else`}
      label={
        <>
          <Swatch id={id} />
          {PANEL_NAMES[id]}
        </>
      }
      sections={[{ items }]}
    />
  );
}
