import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { type Curve, isLet } from '../../../src/core/activation.ts';
import type { Score } from '../../../src/engine/unroll/api.ts';
import { PANEL_NAMES } from '../../ui/panel-style.tsx';
import { geometricStops, StopSlider } from '../../ui/stop-slider.tsx';
import { editLayers } from '../actions.ts';
import { ActivationEditor, reachOf } from '../activation-editor.tsx';
import { MethodChoice, ViewHeading } from '../controls.tsx';
import { GroupChoice } from '../group-choice.tsx';
import { useLooks, useTypeSize } from '../looks.ts';
import { brief, errorOf } from '../numbers.ts';
import type { Recording } from '../recording.ts';
import { RegulariserPlot } from '../regulariser-plot.tsx';
import { Tile } from '../tile.tsx';
import { useUnroll } from '../unroll-state.ts';

export function ActivationView({ recording: { posed, runs, opened } }: { recording: Recording }): ReactNode {
  const edits = useUnroll((state) => state.edits);
  const { estimate } = useLooks(posed);
  const { plots } = useTypeSize();
  if (!opened) return null;

  const { method, layer, group, inputs } = opened;
  const { layers, estimates, scores, uneditedScores } = runs[method];
  const own = layers[layer - 1].unedited[group];
  const ofMethod = edits.filter((edit) => edit.method === method);
  // The curve follows the pointer at once; the pictures follow as soon as they can.
  const curve = ofMethod.findLast((edit) => edit.layer === layer && edit.group === group)?.curve ?? own;
  const signed = posed.calibration.kind === 'image';
  const reach = reachOf(isLet(curve) ? curve : own);
  const plot = { curve, ghost: posed.softThreshold, signed, reach, colour: method, fontSize: plots };
  const edit = (to: Curve | null): void => editLayers(opened, [layer], to);
  const later = Array.from({ length: posed.layers - layer + 1 }, (_, i) => layer + i);
  const compared = (now: Score, was: Score): ReactNode => (
    <>
      {errorOf(now) !== errorOf(was) && <s className="note">{errorOf(was)}</s>} <span>{errorOf(now)}</span>
    </>
  );

  return (
    <>
      <ViewHeading title={`The activation of layer ${layer} of ${PANEL_NAMES[method]}. Drag it.`}>
        {signed && <GroupChoice group={group} onChange={(group) => useUnroll.setState({ group })} />}
        <MethodChoice />
      </ViewHeading>
      <div className="activation-parts">
        <div className="editor">
          <ActivationEditor {...plot} before={own} inputs={inputs} onChange={edit} />
          <div className="row editor-tools">
            {isLet(curve) && (
              <>
                Width τ
                <StopSlider
                  label="Width τ"
                  stops={geometricStops(own.threshold / 8, own.threshold * 8)}
                  value={curve.threshold}
                  onChange={(threshold) => edit({ ...curve, threshold })}
                />
              </>
            )}
            <span className="grow">
              {!isLet(curve) && 'Threshold ν = '}
              {brief(curve.threshold)}
            </span>
            <Button className="button" isDisabled={later.length < 2} onPress={() => editLayers(opened, later, curve)}>
              Copy to later layers
            </Button>
            <Button
              className="button"
              isDisabled={ofMethod.length === 0}
              onPress={() => useUnroll.setState({ edits: edits.filter((one) => one.method !== method) })}
            >
              Undo edits
            </Button>
          </div>
        </div>
        <div className="consequences">
          <div className="tile-row">
            {[layer, posed.layers].map((l, i) => (
              <Tile
                key={i === 0 ? 'this' : 'last'}
                label={i === 0 ? 'This layer' : 'Last layer'}
                figures={compared(scores[l], uneditedScores[l])}
                raster={estimates[l]}
                {...estimate}
              />
            ))}
          </div>
          <RegulariserPlot {...plot} />
        </div>
      </div>
    </>
  );
}
