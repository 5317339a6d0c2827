import './compare.css';
import { lazy, type ReactNode, Suspense, useEffect } from 'react';
import { usePsfEditor } from '../psf/editor-state.ts';
import { PanelGrid } from '../viewer/panel-grid.tsx';
import { DisplaySection } from './display-section.tsx';
import { MethodsSection } from './methods-section.tsx';
import { OpticsSection } from './optics-section.tsx';
import { Panel } from './panel.tsx';
import { ProfileDrawer } from './profile-drawer.tsx';
import { startReadings } from './readings.ts';
import { startRenderLoop } from './render-loop.ts';
import { StackSection } from './stack-section.tsx';
import { ViewBar } from './view-bar.tsx';

const PsfEditor = lazy(() => import('../psf/psf-editor.tsx'));

export function CompareWorkspace(): ReactNode {
  useEffect(startReadings, []);
  useEffect(startRenderLoop, []);
  const editing = usePsfEditor((state) => state.isOpen);
  return (
    <div className="compare">
      <div className="stage">
        <PanelGrid>
          {[0, 1, 2, 3].map((slot) => (
            <Panel key={slot} slot={slot} />
          ))}
        </PanelGrid>
        <ProfileDrawer />
        <ViewBar />
      </div>
      <div className="sidebar">
        <StackSection />
        {/* The editor takes the place of the other settings, since the panels are its preview. */}
        {editing ? (
          <Suspense>
            <PsfEditor />
          </Suspense>
        ) : (
          <>
            <OpticsSection />
            <MethodsSection />
            <DisplaySection />
          </>
        )}
      </div>
    </div>
  );
}
