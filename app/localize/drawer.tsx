import type { ComponentType, ReactNode } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { IconButton } from '../ui/icon-button.tsx';
import { TABS, type Tab as TabId, useLocalize } from './localize-state.ts';
import { CountsTab } from './tabs/counts-tab.tsx';
import { DriftTab } from './tabs/drift-tab.tsx';
import { FiltersTab } from './tabs/filters-tab.tsx';
import { ProfileTab } from './tabs/profile-tab.tsx';
import { ResolutionTab } from './tabs/resolution-tab.tsx';
import { RowsTab } from './tabs/rows-tab.tsx';
import { ScoresTab } from './tabs/scores-tab.tsx';
import { SubpixelTab } from './tabs/subpixel-tab.tsx';

const CONTENTS: Record<TabId, [label: string, View: ComponentType]> = {
  filters: ['Filters', FiltersTab],
  profile: ['Line profile', ProfileTab],
  drift: ['Drift', DriftTab],
  resolution: ['Resolution', ResolutionTab],
  counts: ['Counts per frame', CountsTab],
  subpixel: ['Within a pixel', SubpixelTab],
  table: ['Rows and columns', RowsTab],
  scores: ['Scores', ScoresTab],
};

export function Drawer(): ReactNode {
  const { tab, drawerOpen } = useLocalize();
  const [, View] = CONTENTS[tab];
  return (
    <Tabs
      className="drawer"
      data-open={drawerOpen}
      selectedKey={tab}
      onSelectionChange={(key) => useLocalize.setState({ tab: key as TabId, drawerOpen: true })}
    >
      <div className="row">
        <TabList className="row grow drawer-tabs" aria-label="Analysis">
          {TABS.map((id) => (
            <Tab key={id} id={id} onPress={() => useLocalize.setState({ drawerOpen: true })}>
              {CONTENTS[id][0]}
            </Tab>
          ))}
        </TabList>
        <IconButton
          icon="down"
          label={drawerOpen ? 'Hide the analysis' : 'Show the analysis'}
          onPress={() => useLocalize.setState({ drawerOpen: !drawerOpen })}
        />
      </div>
      <TabPanel key={tab} id={tab} className="drawer-body">
        {drawerOpen && <View />}
      </TabPanel>
    </Tabs>
  );
}
