import './shell.css';
import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { Button } from 'react-aria-components';
import { CompareWorkspace } from '../compare/compare-workspace.tsx';
import { useFollowing } from '../links/follow.ts';
import { LinkButtons } from '../links/link-buttons.tsx';
import { Icon } from '../ui/icon.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { CrashBoundary } from './crash-boundary.tsx';
import { DropTarget } from './drop-target.tsx';
import { MessageList } from './message-list.tsx';
import { NoWebGpu } from './no-webgpu.tsx';
import { startSession } from './open.ts';
import { useSession, type WorkspaceId } from './session.ts';
import { TopBar } from './top-bar.tsx';

/** Views of the one session. All but the first load when they are chosen. */
const WORKSPACES: { id: WorkspaceId; label: string; View: ComponentType }[] = [
  { id: 'compare', label: 'Compare', View: CompareWorkspace },
  {
    id: 'unroll',
    label: 'Unroll',
    View: lazy(async () => ({ default: (await import('../unroll/unroll-workspace.tsx')).UnrollWorkspace })),
  },
  {
    id: 'train',
    label: 'Train',
    View: lazy(async () => ({ default: (await import('../train/train-workspace.tsx')).TrainWorkspace })),
  },
  {
    id: 'localize',
    label: 'Localize',
    View: lazy(async () => ({ default: (await import('../localize/localize-workspace.tsx')).LocalizeWorkspace })),
  },
  {
    id: 'learn',
    label: 'Learn',
    View: lazy(async () => ({ default: (await import('../learn/learn-workspace.tsx')).LearnWorkspace })),
  },
];

export function App(): ReactNode {
  const adapter = useSession((state) => state.adapter);
  const breakdown = useSession((state) => state.breakdown);
  const current = useSession((state) => state.workspace);
  const isFollowing = useFollowing((state) => state.count > 0);
  if (adapter === null) return <NoWebGpu />;
  const { label, View } = WORKSPACES.find(({ id }) => id === current) ?? WORKSPACES[0];
  return (
    <div className="app">
      <TopBar actions={<LinkButtons />}>
        <Segmented
          label="Workspace"
          options={WORKSPACES}
          value={current}
          onChange={(workspace) => useSession.setState({ workspace })}
        />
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
          <Suspense>{!isFollowing && <View />}</Suspense>
        </CrashBoundary>
      </main>
      <MessageList />
      <DropTarget />
    </div>
  );
}
