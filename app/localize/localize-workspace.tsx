import '../compare/compare.css';
import './localize.css';
import { type ReactNode, useEffect } from 'react';
import { Button } from 'react-aria-components';
import { onHandedFiles } from '../shell/handover.ts';
import { openSample } from '../shell/open.ts';
import { changeScene, useSession } from '../shell/session.ts';
import { PanelGrid } from '../viewer/panel-grid.tsx';
import { CalibrationSection } from './calibration-section.tsx';
import { DisplaySection } from './display-section.tsx';
import { Drawer } from './drawer.tsx';
import { followEngine } from './follow-engine.ts';
import { isMovie, useLocalize } from './localize-state.ts';
import { MovieSection } from './movie-section.tsx';
import { Panel } from './panel.tsx';
import { panelsOn } from './panels.ts';
import { RunSection } from './run-section.tsx';
import { playSample } from './runs.ts';
import { TableSection } from './table-section.tsx';
import { openTruthTable } from './truth-table.ts';
import { ViewBar } from './view-bar.tsx';

export function LocalizeWorkspace(): ReactNode {
  const opening = useSession((state) => state.stack && state.opening);
  const movie = useSession(isMovie);
  useEffect(followEngine, []);
  useEffect(() => (opening === null ? undefined : onHandedFiles('localize', openTruthTable)), [opening]);
  if (opening === null) return <p className="page">No movie is open yet.</p>;
  return movie ? <Movie key={opening} /> : <NotAMovie />;
}

function Movie(): ReactNode {
  const method = useSession((state) => state.settings.localize.method);
  const panels = panelsOn(useLocalize(), method);
  useEffect(playSample, []);
  return (
    <div className="compare localize">
      <div className="stage">
        <PanelGrid count={panels.length}>
          {panels.map((id, slot) => (
            <Panel key={id} id={id} slot={slot} />
          ))}
        </PanelGrid>
        <ViewBar />
        <Drawer />
      </div>
      <div className="sidebar">
        <MovieSection />
        <RunSection />
        <TableSection />
        <CalibrationSection />
        <DisplaySection />
      </div>
    </div>
  );
}

function NotAMovie(): ReactNode {
  const name = useSession((state) => state.stack?.name);
  return (
    <div className="page not-a-movie">
      <h2>Localization needs a movie of blinking molecules</h2>
      <p>{name} is open as a picture. Drop a STORM or PALM movie here, or try the sample.</p>
      <div className="row">
        <Button className="button primary" onPress={() => openSample('storm')}>
          Open the STORM sample
        </Button>
        <Button className="button" onPress={() => changeScene('spikes')}>
          This picture is of single molecules
        </Button>
      </div>
    </div>
  );
}
