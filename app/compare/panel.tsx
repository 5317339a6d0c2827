import type { ReactNode } from 'react';
import type { PanelId, Scale } from '../../src/core/view.ts';
import { useSession } from '../shell/session.ts';
import { formatTime, formatValue } from '../ui/format.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { PANEL_NAMES, Swatch } from '../ui/panel-style.tsx';
import { Viewport } from '../viewer/viewport.tsx';
import { useCompare } from './compare-state.ts';
import { NetworkNote } from './network-note.tsx';
import { pictureOf } from './pictures.ts';
import { useReadings } from './readings.ts';
import { savePanel } from './save-panel.ts';

const FORMULAS: Partial<Record<Scale, string>> = { residual: 'Residual y − Hx', error: 'Error x − truth' };

/** `chooser` takes the place of the title where the panel can show something else. */
export function Panel({ id, chooser }: { id: PanelId; chooser?: ReactNode }): ReactNode {
  const result = useCompare((state) => state.answer?.panels.find((panel) => panel.id === id));
  const stale = useCompare((state) => state.stale.includes(id));
  const renderFailure = useCompare((state) => state.failure);
  const failure = useSession((state) => (state.breakdown === null ? renderFailure : 'The engine has stopped.'));
  const picture = result && pictureOf(id);
  const name = PANEL_NAMES[id];
  const formula = result && FORMULAS[result.scale];

  const problem = failure ? `${picture ? 'Out of date. ' : ''}${failure}` : result?.problem;
  const waiting = !result ? 'Computing…' : stale ? 'Updating…' : !picture && 'Measuring the stack…';
  return (
    <section
      className="panel"
      aria-label={name}
      aria-busy={!problem && Boolean(waiting)}
      data-outdated={stale || Boolean(failure)}
    >
      <header className="row">
        <Swatch id={id} />
        {chooser ?? <h2>{name}</h2>}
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
        <IconButton icon="save" label={`Save ${name} as PNG`} isDisabled={!picture} onPress={() => savePanel(id)} />
      </header>
      <Viewport label={`${name} image`} picture={picture} />
      <div className="panel-notes">
        {formula && <p className="chip">{formula}</p>}
        {result?.network && (id === 'bd2n2' || id === 'drnn') && <NetworkNote method={id} network={result.network} />}
      </div>
      {picture && <Reading id={id} />}
      {(problem || waiting) && (
        <p className={problem ? 'chip panel-state warning' : 'chip panel-state'}>{problem || waiting}</p>
      )}
    </section>
  );
}

function Reading({ id }: { id: PanelId }): ReactNode {
  const spot = useReadings((state) => state.spot);
  const value = spot?.values[id];
  if (!spot || value === undefined) return null;
  return (
    <p className="chip reading">
      x {spot.pixel.x}, y {spot.pixel.y} <strong>{formatValue(value)}</strong>
    </p>
  );
}
