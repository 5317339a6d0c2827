import type { ReactNode } from 'react';
import { LinePlot, type PlotSeries } from '../../ui/line-plot.tsx';
import { useShownRuns } from '../answers.ts';
import { lookOf, NAMES } from '../panels.ts';
import { Beside, NoTable } from './tab-layout.tsx';

const THRESHOLD = 1 / 7;
/** The plot ends at this many times the frequency of the best resolution. */
const REACH = 2.5;

export function ResolutionTab(): ReactNode {
  const runs = useShownRuns();
  const results = runs.flatMap(({ method, run }) => (run.analysis.value ? { method, ...run.analysis.value.frc } : []));
  if (results.length === 0) return <NoTable>The Fourier ring correlation appears here when a run has ended.</NoTable>;
  const curves = results.filter(({ curve }) => curve.frequency.length > 0);
  const perMicrometre = (frequency: Float32Array): Float32Array => frequency.map((value) => 1000 * value);
  const end = Math.max(
    ...curves.map(({ resolutionNm, curve }) =>
      Math.min(1000 * (curve.frequency.at(-1) ?? 0), resolutionNm ? (1000 * REACH) / resolutionNm : Infinity),
    ),
  );
  const series: PlotSeries[] = [
    ...curves.map(({ method, curve }) => ({
      ...lookOf(method),
      x: perMicrometre(curve.frequency),
      values: curve.smoothed,
    })),
    { label: '1/7', colour: 'muted', dash: [2, 3], width: 1, values: [THRESHOLD, THRESHOLD] },
  ];
  const words = (
    <>
      {results.map(({ method, message }) => (
        <p key={method}>
          <strong>{NAMES[method]}.</strong> {message}
        </p>
      ))}
      <p className="note">It is the period at which two halves of the table agree by less than 1/7.</p>
    </>
  );
  return (
    <Beside words={words} outdated={runs.some(({ run }) => run.analysis.value && !run.analysis.current)}>
      {curves.length > 0 && (
        <LinePlot
          label="Fourier ring correlation, by spatial frequency"
          x={[0, end]}
          series={series}
          xAxis={{ label: 'cycles to a µm', range: [0, end] }}
          yAxis={{ label: 'correlation', range: [-0.1, 1.04] }}
        />
      )}
    </Beside>
  );
}
