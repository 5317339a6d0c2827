import type { ReactNode } from 'react';
import { valueAt } from '../../../src/core/raster.ts';
import { UNROLLED_METHODS } from '../../../src/core/unrolling.ts';
import { LinePlot, type PlotSeries } from '../../ui/line-plot.tsx';
import { PANEL_DASHES, PANEL_NAMES } from '../../ui/panel-style.tsx';
import { followPixel, goToLayer, pixelIn } from '../actions.ts';
import { MethodChoice, PixelMark, ViewHeading } from '../controls.tsx';
import { useLooks, useTypeSize } from '../looks.ts';
import { brief, signed } from '../numbers.ts';
import type { Recording } from '../recording.ts';
import { Tile } from '../tile.tsx';
import { useUnroll } from '../unroll-state.ts';

const SUM = [
  ['input', 'Input z'],
  ['descent', 'Gradient step'],
  ['u', 'u'],
  ['cut', 'Activation'],
  ['x', 'Estimate x'],
  ['momentum', 'Momentum'],
  ['output', 'Output z'],
] as const;

export function PixelView({ recording: { posed, runs, opened } }: { recording: Recording }): ReactNode {
  const picked = useUnroll((state) => state.pixel);
  const { estimate } = useLooks(posed);
  const { plots } = useTypeSize();
  if (!opened) return null;

  const { method, layer, stages } = opened;
  const { region, truth, observed } = posed;
  const pixel = pixelIn(posed, picked);
  const x = runs[method].estimates.map((_, l) => l);
  const level = (id: 'truth' | 'blurred', value: number): PlotSeries => ({
    label: PANEL_NAMES[id],
    values: x.map(() => value),
    colour: id,
    dash: PANEL_DASHES[id],
  });
  const series = [
    level('blurred', valueAt(observed, pixel)),
    ...(truth ? [level('truth', valueAt(truth, pixel))] : []),
    ...UNROLLED_METHODS.map((id) => ({
      label: PANEL_NAMES[id],
      values: runs[id].estimates.map((raster) => valueAt(raster, pixel)),
      colour: id,
      dash: PANEL_DASHES[id],
      width: plots / (id === method ? 3.6 : 6),
    })),
  ];
  return (
    <>
      <ViewHeading title={`The pixel at x ${region.left + pixel.x}, y ${region.top + pixel.y}, layer by layer`}>
        <MethodChoice />
      </ViewHeading>
      <div className="pixel-parts">
        <Tile
          label={`${PANEL_NAMES[method]}, layer ${layer}`}
          figures={<span className="note">click a pixel</span>}
          raster={runs[method].estimates[layer]}
          {...estimate}
          onPick={followPixel}
        >
          <PixelMark posed={posed} pixel={pixel} />
        </Tile>
        <LinePlot
          label="The pixel’s value, by layer"
          {...{ x, series }}
          xAxis={{ label: 'Layer', whole: true }}
          marker={layer}
          fontSize={plots}
          onPick={(at) => goToLayer(Math.round(at))}
        />
      </div>
      <dl className="arithmetic" aria-label={`Its arithmetic in layer ${layer}`}>
        {SUM.map(([stage, name], i) => (
          <div key={stage} data-change={i % 2 === 1}>
            <dt className="note">{name}</dt>
            <dd>{(i % 2 ? signed : brief)(valueAt(stages[stage], pixel))}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
