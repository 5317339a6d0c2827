import './compare.css';
import { type ReactNode, useEffect } from 'react';
import type { PanelId } from '../../src/core/view.ts';
import { PANEL_NAMES } from '../ui/panel-style.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { PanelGrid } from '../viewer/panel-grid.tsx';
import { useCompare } from './compare-state.ts';
import { DisplaySection } from './display-section.tsx';
import { Panel } from './panel.tsx';
import { ProfileDrawer } from './profile-drawer.tsx';
import { startReadings } from './readings.ts';
import { startRenderLoop } from './render-loop.ts';
import { SettingsSections } from './settings-sections.tsx';
import { StackSection } from './stack-section.tsx';
import { ViewBar } from './view-bar.tsx';

export function CompareWorkspace(): ReactNode {
  useEffect(startReadings, []);
  useEffect(startRenderLoop, []);
  const first = useCompare((state) => state.first);
  const second = useCompare((state) => state.second);
  const hasTruth = useCompare((state) => Boolean(state.answer?.truthName));

  const chooser = (slot: 'first' | 'second', value: PanelId, ids: PanelId[]): ReactNode => (
    <Segmented
      label={`Shown in the ${slot} panel`}
      options={ids.map((id) => ({ id, label: PANEL_NAMES[id] }))}
      value={value}
      onChange={(id) => useCompare.setState({ [slot]: id })}
    />
  );
  return (
    <div className="compare">
      <div className="stage">
        <PanelGrid>
          <Panel id={first} chooser={hasTruth ? chooser('first', first, ['blurred', 'truth']) : undefined} />
          <Panel id={second} chooser={chooser('second', second, ['fista', 'ista'])} />
          <Panel id="bd2n2" />
          <Panel id="drnn" />
        </PanelGrid>
        <ProfileDrawer />
        <ViewBar />
      </div>
      <div className="sidebar">
        <StackSection />
        <SettingsSections />
        <DisplaySection />
      </div>
    </div>
  );
}
