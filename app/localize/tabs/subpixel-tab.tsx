import type { ReactNode } from 'react';
import { sum } from '../../../src/core/statistics.ts';
import { useSession } from '../../shell/session.ts';
import { LinePlot } from '../../ui/line-plot.tsx';
import { useChosenRun } from '../answers.ts';
import { choicesOf } from '../localize-state.ts';
import { lookOf } from '../panels.ts';
import { Beside, NoTable } from './tab-layout.tsx';

/** The worst of twenty bins is seldom more than this many deviations out. */
const CHANCE = 3;

export function SubpixelTab(): ReactNode {
  const { method } = useSession(choicesOf);
  const subpixel = useChosenRun()?.table.value?.subpixel;
  const mean = subpixel ? sum(subpixel.x) / subpixel.x.length : 0;
  if (!subpixel || mean === 0) return <NoTable>Where the molecules lie within their pixels appears here.</NoTable>;
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const words = (
    <>
      <p>
        The worst bin is {percent(subpixel.worstDeviation)} from the mean. Counting alone gives up to about{' '}
        {percent(CHANCE / Math.sqrt(mean))}.
      </p>
      <p className="note">
        Molecules do not know the camera's grid, so a pattern here is the method's doing. A molecule seen in many frames
        adds to chance.
      </p>
    </>
  );
  return (
    <Beside words={words}>
      {(['x', 'y'] as const).map((axis) => (
        <LinePlot
          key={axis}
          label={`Localizations by their place within a pixel, along ${axis}`}
          legend={false}
          x={Array.from(subpixel[axis], (_, bin) => (bin + 0.5) / subpixel[axis].length)}
          series={[{ label: 'Localizations', colour: lookOf(method).colour, shape: 'bars', values: subpixel[axis] }]}
          xAxis={{ label: `${axis} within a pixel`, range: [0, 1] }}
          yAxis={{ whole: true, range: [0, 1.1 * mean * (1 + subpixel.worstDeviation)] }}
        />
      ))}
    </Beside>
  );
}
