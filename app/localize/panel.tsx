import { type ReactNode, useCallback } from 'react';
import type { Camera } from '../../src/core/view.ts';
import type { LocalizePanel } from '../../src/engine/localize/api.ts';
import { useSession } from '../shell/session.ts';
import { Icon } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { toScreen } from '../viewer/camera.ts';
import type { Context } from '../viewer/scale-bar.ts';
import { Viewport } from '../viewer/viewport.tsx';
import { isBehind, pictures, useAnswers } from './answers.ts';
import { choicesOf, pixelSizeOf, useLocalize } from './localize-state.ts';
import { MethodKey } from './method-key.tsx';
import { type PanelState, stateOf } from './panel-state.ts';
import { NAMES } from './panels.ts';
import { drawing, showsProfile, toggleProfile } from './tools.ts';

export function Panel({ id, slot }: { id: LocalizePanel; slot: number }): ReactNode {
  const { method, region } = useSession(choicesOf);
  const pixelSizeNm = useSession(pixelSizeOf);
  const answers = useAnswers();
  const { status, failure } = answers;
  const view = useLocalize();
  const state: PanelState = status ? stateOf(id, status, method) : { waiting: 'Opening…' };
  const { figures, note, warning, waiting, empty, outdated = false } = state;
  const problem = failure ?? state.problem;
  const behind = isBehind(answers, id);
  const name = NAMES[id];

  // Detections are drawn only on the frame that they were found in.
  const preview = id === 'frame' && !behind && status?.preview.current ? status.preview.value : undefined;
  const spots = preview?.frame === status?.frame.value ? preview?.spots : undefined;
  const overlay = useCallback(
    (context: Context, camera: Camera, unit: number) => spots && drawSpots(context, spots, camera, unit),
    [spots],
  );

  const centre = problem ?? waiting ?? empty;
  return (
    <section
      className="panel"
      aria-label={name}
      aria-busy={!problem && Boolean(waiting || behind)}
      data-outdated={outdated || Boolean(problem)}
    >
      <header className="row">
        {view.view === 'figure' && <MethodKey id={id} />}
        <h2>{name}</h2>
        <p className="grow figures note">{figures}</p>
        <IconButton
          icon={view.enlarged === null ? 'fit' : 'atoms'}
          label={view.enlarged === null ? `Show only ${name}` : 'Show all panels'}
          onPress={() => useLocalize.setState({ enlarged: view.enlarged === null ? slot : null })}
        />
      </header>
      <Viewport
        label={`${name} image`}
        picture={pictures.get(id)}
        region={region}
        summary={[view.view === 'frame' && `Frame ${(status?.frame.value ?? 0) + 1}`, figures]
          .filter(Boolean)
          .map((part) => `${part}.`)
          .join(' ')}
        pixelSizeNm={pixelSizeNm}
        overlay={overlay}
        tools={{ line: showsProfile(view) ? view.line : null, drawing, toggleProfile }}
      />
      <div className="panel-notes">
        {view.drawingRegion && <p className="chip">Drag to draw the region</p>}
        {note && <p className="chip">{note}</p>}
        {warning && (
          <p className="chip warning">
            <Icon name="warning" />
            {warning}
          </p>
        )}
      </div>
      {centre && <p className={`chip panel-state ${problem ? 'warning' : ''}`}>{centre}</p>}
    </section>
  );
}

function drawSpots(context: Context, spots: Float32Array, camera: Camera, unit: number): void {
  const arm = Math.min(4 * unit, Math.max(1.5 * unit, 0.7 * camera.zoom));
  context.beginPath();
  for (let i = 0; i < spots.length; i += 2) {
    const { x, y } = toScreen(camera, { x: spots[i], y: spots[i + 1] });
    if (Math.min(x, y, camera.width - x, camera.height - y) < -arm) continue;
    context.moveTo(x - arm, y);
    context.lineTo(x + arm, y);
    context.moveTo(x, y - arm);
    context.lineTo(x, y + arm);
  }
  // A dark edge keeps them in sight on any colour map.
  for (const [strokeStyle, width] of [
    ['#000a', 2.5],
    ['#3ff', 1.25],
  ] as const) {
    Object.assign(context, { strokeStyle, lineWidth: width * unit }).stroke();
  }
}
