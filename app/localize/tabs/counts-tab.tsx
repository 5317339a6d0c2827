import type { ReactNode } from 'react';
import { significant, sum } from '../../../src/core/statistics.ts';
import { LinePlot, type PlotSeries } from '../../ui/line-plot.tsx';
import { goToFrame } from '../../viewer/navigation.ts';
import { useShownRuns } from '../answers.ts';
import { useLocalize } from '../localize-state.ts';
import { lookOf, NAMES } from '../panels.ts';
import { frameNumbers, ofRun } from './by-frame.ts';
import { Beside, NoTable } from './tab-layout.tsx';

export function CountsTab(): ReactNode {
  const tables = useShownRuns().flatMap(({ method, run }) => {
    const table = run.table.value;
    return table ? { method, table, run: { ...run, done: table.frames } } : [];
  });
  const last = tables.at(-1);
  if (!last) return <NoTable>The number of molecules in each frame appears here.</NoTable>;
  const series: PlotSeries[] = tables.map(({ method, run, table }) => ({
    ...lookOf(method),
    width: 1.25,
    x: frameNumbers(run),
    values: ofRun(table.perFrame.found, run),
  }));
  const { found, kept } = last.table.perFrame;
  if (last.table.rows < sum(found)) {
    const label = `${NAMES[last.method]}, after merging and filters`;
    series.push({ label, colour: 'text', dash: [1.5, 2.5], width: 1.25, values: ofRun(kept, last.run) });
  }
  const words = (
    <>
      {tables.map(({ method, table }) => (
        <p key={method}>
          {NAMES[method]}: {significant(sum(table.perFrame.found) / table.frames)} a frame
        </p>
      ))}
      <p className="note">
        A slow fall is bleaching, and a jump is activation or a bad frame. Click the plot to preview a frame.
      </p>
    </>
  );
  return (
    <Beside words={words}>
      <LinePlot
        label="Localizations in each frame"
        summary="Their means are given beside the plot."
        x={frameNumbers(last.run)}
        series={series}
        legend
        xAxis={{ label: 'frame', whole: true }}
        yAxis={{ whole: true }}
        onPick={(frame) => {
          goToFrame(Math.round(frame) - 1);
          useLocalize.setState({ view: 'frame' });
        }}
      />
    </Beside>
  );
}
