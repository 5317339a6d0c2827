import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { isLearned } from '../../src/core/settings.ts';
import type { Region } from '../../src/core/stack.ts';
import type { PanelId, Scale } from '../../src/core/view.ts';
import { openPsfEditor, usePsfEditor } from '../psf/editor-state.ts';
import { needsPsf, useSession } from '../shell/session.ts';
import { formatTime, formatValue } from '../ui/format.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { PANEL_NAMES } from '../ui/panel-style.tsx';
import { zoomTo } from '../viewer/navigation.ts';
import { Viewport } from '../viewer/viewport.tsx';
import { useCompare } from './compare-state.ts';
import { NetworkNote } from './network-note.tsx';
import { PanelChoice } from './panel-choice.tsx';
import { pictureOf } from './pictures.ts';
import { useReadings } from './readings.ts';
import { savePanel } from './save-panel.ts';

const FORMULAS: Partial<Record<Scale, string>> = { residual: 'Residual y − Hx', error: 'Error x − truth' };

export function Panel({ slot }: { slot: number }): ReactNode {
  const id = useCompare((state) => state.panels[slot]);
  const result = useCompare((state) => state.answer?.panels.find((panel) => panel.id === id));
  const region = useCompare((state) => state.answer?.region ?? null);
  const frame = useCompare((state) => state.answer?.frame);
  const stale = useCompare((state) => state.stale.includes(id));
  const renderFailure = useCompare((state) => state.failure);
  const failure = useSession((state) => (state.breakdown === null ? renderFailure : 'The engine has stopped.'));
  const lacksPsf = useSession(needsPsf);
  const picture = result && pictureOf(id);
  const name = PANEL_NAMES[id];
  const formula = picture && FORMULAS[result.scale];

  const score = Number.isFinite(result?.psnr) ? ` PSNR ${result?.psnr?.toFixed(1)} dB.` : '';
  const summary = picture && frame !== undefined ? `Frame ${frame + 1}.${score}` : undefined;

  const invites = lacksPsf && !failure && !picture && id !== 'blurred' && id !== 'truth';
  const problem = failure ? `${picture ? 'Out of date. ' : ''}${failure}` : !stale && result?.problem;
  const outdated = stale || Boolean(picture && !result.drawn);
  const waiting = picture
    ? outdated && 'Updating…'
    : !result || result.pending || stale
      ? 'Computing…'
      : 'Measuring the stack…';
  return (
    <section
      className="panel"
      aria-label={name}
      aria-busy={!invites && !problem && Boolean(waiting)}
      data-outdated={outdated || Boolean(failure)}
    >
      <header className="row">
        <PanelChoice slot={slot} id={id} />
        <p className="grow figures">
          {result?.psnr !== undefined && (
            <span title="Peak signal-to-noise ratio against the truth, in this frame">
              <span className="note figure-name">PSNR </span>
              {Number.isFinite(result.psnr) ? result.psnr.toFixed(1) : '∞'} dB
            </span>
          )}
          {result?.milliseconds !== undefined && (
            <span className="note" title="Time to restore this frame">
              {formatTime(result.milliseconds)}
            </span>
          )}
        </p>
        <IconButton
          icon="save"
          label={`Save ${name} as PNG`}
          isDisabled={!result?.drawn}
          onPress={() => savePanel(id)}
        />
      </header>
      <Viewport label={`${name} image`} picture={picture} region={region} summary={summary} />
      <div className="panel-notes">
        {region && slot === 0 && <RegionNote region={region} />}
        {formula && <p className="chip">{formula}</p>}
        {result?.network && isLearned(id) && <NetworkNote method={id} network={result.network} />}
      </div>
      {result?.drawn && <Reading id={id} />}
      {invites && <Invitation name={name} />}
      {!invites && (problem || waiting) && (
        <p className={problem ? 'chip panel-state warning' : 'chip panel-state'}>{problem || waiting}</p>
      )}
    </section>
  );
}

function RegionNote({ region }: { region: Region }): ReactNode {
  return (
    <div className="chip row">
      The outlined part is previewed. An export restores all.
      <IconButton icon="fit" label="Zoom to the outlined part" onPress={() => zoomTo(region)} />
    </div>
  );
}

function Invitation({ name }: { name: string }): ReactNode {
  const editing = usePsfEditor((state) => state.isOpen);
  return (
    <div className="invitation">
      <p>
        {editing ? `Choose a PSF on the right, and ${name} appears here.` : `${name} appears here once there is a PSF.`}
      </p>
      {!editing && (
        <Button className="button" onPress={openPsfEditor}>
          Choose a PSF
        </Button>
      )}
    </div>
  );
}

function Reading({ id }: { id: PanelId }): ReactNode {
  const spot = useReadings((state) => state.spot);
  const value = spot?.values[id];
  if (!spot || value === undefined) return null;
  return (
    <p className="chip reading">
      x {spot.pixel.x}, y {spot.pixel.y} <strong>{Number.isNaN(value) ? 'no value' : formatValue(value)}</strong>
    </p>
  );
}
