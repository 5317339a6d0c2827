import type { ReactNode } from 'react';
import { UNROLLED_METHODS } from '../../../src/core/unrolling.ts';
import type { Score } from '../../../src/engine/unroll/api.ts';
import { callEngine } from '../../shell/engine-client.ts';
import { LinePlot, type PlotAxis, type PlotSeries } from '../../ui/line-plot.tsx';
import { PANEL_DASHES, PANEL_NAMES } from '../../ui/panel-style.tsx';
import { followPixel, goToLayer, layerOf, pixelIn } from '../actions.ts';
import { EstimateScale, MethodName, NetworkWarning, PixelMark, ViewHeading } from '../controls.tsx';
import { useLooks, useTypeSize } from '../looks.ts';
import { errorOf } from '../numbers.ts';
import type { Recording } from '../recording.ts';
import { Tile } from '../tile.tsx';
import { useUnroll } from '../unroll-state.ts';
import { useAnswer } from '../use-answer.ts';

interface Measure {
  title: string;
  axis: PlotAxis;
  of(score: Score): number | null;
}

export function LayersView({ recording }: { recording: Recording }): ReactNode {
  const { posed, runs } = recording;
  const state = useUnroll();
  const layer = layerOf(state, posed);
  const looks = useLooks(posed);
  const mark = state.pixel && <PixelMark posed={posed} pixel={pixelIn(posed, state.pixel)} />;
  const picking = { onPick: followPixel, children: mark };
  const isEdited = (id: string): boolean => state.edits.some(({ method }) => method === id);
  return (
    <>
      <ViewHeading title={`Layer ${layer} of ${posed.layers}: each iteration is a layer, and layers can be trained`}>
        <NetworkWarning name="BD²N²" network={posed.network} />
        <EstimateScale posed={posed} />
      </ViewHeading>
      <div className="tile-row">
        <Tile label="Blurred" raster={posed.observed} {...looks.observed} {...picking} />
        {UNROLLED_METHODS.map((id) => (
          <Tile
            key={id}
            label={PANEL_NAMES[id]}
            title={
              <>
                <MethodName id={id} />
                {isEdited(id) && <span className="warning">edited</span>}
              </>
            }
            figures={errorOf(runs[id].scores[layer])}
            raster={runs[id].estimates[layer]}
            {...looks.estimate}
            {...picking}
          />
        ))}
        {posed.truth && <Tile label="Truth" raster={posed.truth} {...looks.estimate} {...picking} />}
      </div>
      <ScorePlots recording={recording} layer={layer} />
    </>
  );
}

function ScorePlots({ recording: { id, posed, runs }, layer }: { recording: Recording; layer: number }): ReactNode {
  const { plots } = useTypeSize();
  const answer = useAnswer(id, () => callEngine((engine) => engine.unroll.converged()));
  const converged = answer.isCurrent ? answer.value : undefined;
  const isImage = posed.calibration.kind === 'image';
  const measures: Measure[] = [
    posed.truth
      ? { title: 'Error, as PSNR in dB', axis: {}, of: ({ psnr }) => psnr }
      : { title: 'Misfit to the data, in σ', axis: { log: true }, of: ({ misfit }) => misfit },
    { title: 'Objective', axis: { log: true }, of: ({ objective }) => objective },
    {
      title: isImage ? 'Sparsity: details in use' : 'Sparsity: pixels in use',
      axis: { suffix: '%', log: !isImage },
      of: ({ active }) => 100 * active,
    },
  ];
  const x = runs.bd2n2.scores.map((_, l) => l);
  const seriesOf = ({ of }: Measure): PlotSeries[] => [
    {
      label: `FISTA after ${posed.calibration.iterations}`,
      values: x.map(() => (converged ? of(converged.score) : null)),
      colour: 'muted',
      dash: PANEL_DASHES.blurred,
      width: 1.25,
    },
    ...UNROLLED_METHODS.map((method) => ({
      label: PANEL_NAMES[method],
      values: runs[method].scores.map(of),
      colour: method,
      dash: PANEL_DASHES[method],
      width: plots / 5.5,
    })),
  ];
  return (
    <div className="score-plots" aria-busy={!answer.isCurrent}>
      {measures.map((measure, i) => (
        <figure key={measure.title}>
          <figcaption className="row">
            <strong className="grow clipped">{measure.title}</strong>
            {i === 0 && <span className="note">┈ FISTA after {posed.calibration.iterations}</span>}
          </figcaption>
          <LinePlot
            label={`${measure.title}, by layer`}
            x={x}
            series={seriesOf(measure)}
            xAxis={{ whole: true }}
            yAxis={measure.axis}
            marker={layer}
            legend={false}
            fontSize={plots}
            onPick={(at) => goToLayer(Math.round(at))}
          />
        </figure>
      ))}
    </div>
  );
}
