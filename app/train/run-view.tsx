import type { ReactNode } from 'react';
import { METHOD_NAMES } from '../../src/core/settings.ts';
import { psnr } from '../../src/core/statistics.ts';
import type { Showing } from '../../src/engine/train/api.ts';
import { Icon } from '../ui/icon.tsx';
import { LinePlot } from '../ui/line-plot.tsx';
import { PANEL_DASHES } from '../ui/panel-style.tsx';
import { MethodName } from '../unroll/controls.tsx';
import { lookOf, useColourMap } from '../unroll/looks.ts';
import { brief, decibels } from '../unroll/numbers.ts';
import { Tile } from '../unroll/tile.tsx';
import { ShapesFigure } from './shapes-figure.tsx';

export function RunView({ showing, shelfFailure }: { showing: Showing; shelfFailure: string | null }): ReactNode {
  const { scene, sample, tints, history, fista, peak, plannedSteps, rateCutTo, data, notices } = showing;
  const { method } = showing.shapes.latest;
  const map = useColourMap(scene);
  const look = lookOf(scene, sample.target, { ...tints.estimate, gamma: scene === 'spikes' ? 0.5 : 1 }, map);
  const { heldOut } = history[history.length - 1];
  const relative = (set: 'training' | 'heldOut'): number[] => history.map((errors) => errors[set] / fista[set]);
  const ratios = [1, ...relative('training'), ...relative('heldOut')];
  const x = history.map(({ step }) => step);
  const shape = history.length > 1 ? 'line' : 'points';
  const warnings = [
    shelfFailure,
    rateCutTo &&
      `Training diverged, and went back to its last good state. The learning rate is now ${brief(rateCutTo)}.`,
    notices.join(' '),
  ];
  return (
    <div className="run-view">
      <div role="alert">
        {warnings.map(
          (text) =>
            text && (
              <p key={text} className="warning">
                <Icon name="warning" />
                {text}
              </p>
            ),
        )}
      </div>
      <h2 className="clipped">
        Held-out data <span className="note">of a run on {data}</span>
      </h2>
      <div className="tile-row">
        <Tile label="Blurred" raster={sample.observed} {...lookOf(scene, sample.observed, tints.observed, map)} />
        <Tile
          label="FISTA"
          title={<MethodName id="fista" />}
          figures={decibels(psnr(fista.heldOut, peak))}
          raster={sample.fista}
          {...look}
        />
        <Tile
          label={METHOD_NAMES[method]}
          title={<MethodName id={method} />}
          figures={decibels(psnr(heldOut, peak))}
          raster={sample.estimate}
          {...look}
        />
        <Tile label="Target" raster={sample.target} {...look} />
      </div>
      <div className="run-plots">
        <figure>
          <figcaption className="row">
            <strong>Squared error</strong>
            <span className="note">as a multiple of FISTA’s on the same frames</span>
          </figcaption>
          <LinePlot
            label="Squared error as a multiple of FISTA’s, by step"
            x={x}
            series={[
              { label: 'Training', values: relative('training'), colour: 'muted', dash: [2, 3], shape },
              {
                label: 'Held out',
                values: relative('heldOut'),
                colour: method,
                shape,
                ...(shape === 'line' && { width: 2.5 }),
              },
              {
                label: 'FISTA',
                x: [0, plannedSteps],
                values: [1, 1],
                colour: 'fista',
                dash: PANEL_DASHES.fista,
                width: 1.25,
              },
            ]}
            xAxis={{ label: 'Step', whole: true, range: [0, plannedSteps] }}
            yAxis={{ log: Math.max(...ratios) > 3 * Math.min(...ratios) }}
          />
        </figure>
        <ShapesFigure showing={showing} />
      </div>
    </div>
  );
}
