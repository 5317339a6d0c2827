import './unroll.css';
import './views/views.css';
import { type ComponentType, type ReactNode, useEffect, useRef } from 'react';
import { Button } from 'react-aria-components';
import { useSession } from '../shell/session.ts';
import { setPresenting, useShow } from './actions.ts';
import { Filmstrip } from './filmstrip.tsx';
import { onUnrollKey } from './keys.ts';
import { useTypeSize } from './looks.ts';
import { type Recording, startRecording, useRecording } from './recording.ts';
import { UnrollBar, VIEW_NAMES } from './unroll-bar.tsx';
import { useUnroll, type ViewId } from './unroll-state.ts';
import { ActivationView } from './views/activation.tsx';
import { AtomsView } from './views/atoms.tsx';
import { DrnnView } from './views/drnn.tsx';
import { InsideView } from './views/inside.tsx';
import { LayersView } from './views/layers.tsx';
import { PixelView } from './views/pixel.tsx';
import { ProblemView } from './views/problem.tsx';

const VIEWS: Record<ViewId, { View: ComponentType<{ recording: Recording }>; hasLayers?: boolean }> = {
  problem: { View: ProblemView },
  layers: { View: LayersView, hasLayers: true },
  inside: { View: InsideView, hasLayers: true },
  activation: { View: ActivationView, hasLayers: true },
  pixel: { View: PixelView, hasLayers: true },
  drnn: { View: DrnnView },
  atoms: { View: AtomsView },
};

export function UnrollWorkspace(): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  const view = useUnroll((state) => state.view);
  const presenting = useShow((state) => state.presenting);
  const { recording, outdated, failure } = useRecording();
  const { text } = useTypeSize();
  useEffect(startRecording, []);
  useEffect(() => listen(root.current as HTMLElement), []);
  useEffect(() => {
    if (presenting) root.current?.focus();
  }, [presenting]);

  const { View, hasLayers } = VIEWS[view];
  return (
    <div ref={root} className="unroll" tabIndex={-1} data-presenting={presenting} style={{ fontSize: text }}>
      <UnrollBar />
      <div className="unroll-body" aria-busy={outdated || (!recording && !failure)}>
        {recording ? (
          <>
            <section className={`unroll-view ${view}-view`} aria-label={VIEW_NAMES[view]}>
              <View recording={recording} />
            </section>
            {hasLayers && <Filmstrip recording={recording} />}
          </>
        ) : (
          <Waiting failure={failure} />
        )}
      </div>
    </div>
  );
}

function Waiting({ failure }: { failure: string | null }): ReactNode {
  return (
    <div className="unroll-waiting">
      <p role="status">{failure ?? 'Running the layers…'}</p>
      {failure && (
        <Button className="button primary" onPress={() => useSession.setState({ workspace: 'compare' })}>
          Go to the settings in Compare
        </Button>
      )}
    </div>
  );
}

/** A control that was clicked hands the keys back, so that the arrows go on moving through the layers. */
function listen(root: HTMLElement): () => void {
  const listening = new AbortController();
  if (!document.activeElement?.matches(':focus-visible')) root.focus();
  window.addEventListener('keydown', onUnrollKey, listening);
  root.addEventListener(
    'pointerup',
    ({ target }) => {
      const isKept = (target as Element).closest('input:not([type=range], [type=checkbox]), select, [aria-expanded]');
      if (!isKept) setTimeout(() => root.contains(document.activeElement) && root.focus());
    },
    { signal: listening.signal, capture: true },
  );
  document.addEventListener('fullscreenchange', () => document.fullscreenElement || setPresenting(false), listening);
  return () => {
    listening.abort();
    setPresenting(false);
    useShow.setState({ playing: false });
  };
}
