import './shell.css';
import { type ComponentType, type ReactNode, useState } from 'react';
import { Button } from 'react-aria-components';
import { CompareWorkspace } from '../compare/compare-workspace.tsx';
import { Icon } from '../ui/icon.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { CrashBoundary } from './crash-boundary.tsx';
import { DropTarget } from './drop-target.tsx';
import { MessageList } from './message-list.tsx';
import { NoWebGpu } from './no-webgpu.tsx';
import { startSession } from './open.ts';
import { useSession } from './session.ts';
import { TopBar } from './top-bar.tsx';

/** Views of the one session. The choice between them appears once there are two. */
const WORKSPACES: { id: string; label: string; View: ComponentType }[] = [
  { id: 'compare', label: 'Compare', View: CompareWorkspace },
];

export function App(): ReactNode {
  const adapter = useSession((state) => state.adapter);
  const breakdown = useSession((state) => state.breakdown);
  const [current, setCurrent] = useState(WORKSPACES[0].id);
  if (adapter === null) return <NoWebGpu />;
  const { label, View } = WORKSPACES.find(({ id }) => id === current) ?? WORKSPACES[0];
  return (
    <div className="app">
      <TopBar>
        {WORKSPACES.length > 1 && (
          <Segmented label="Workspace" options={WORKSPACES} value={current} onChange={setCurrent} />
        )}
      </TopBar>
      {breakdown !== null && (
        <div className="breakdown message error" role="alert">
          <Icon name="warning" />
          <p className="grow">
            <strong>The engine has stopped.</strong> {breakdown}
          </p>
          <Button className="button primary" onPress={startSession}>
            Restart the engine
          </Button>
        </div>
      )}
      <main aria-label={label}>
        <CrashBoundary key={current}>
          <View />
        </CrashBoundary>
      </main>
      <MessageList />
      <DropTarget />
    </div>
  );
}
