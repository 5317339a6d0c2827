import type { ReactNode } from 'react';
import { kindOf, useSession } from '../shell/session.ts';
import { formatValue } from '../ui/format.ts';
import { LinePlot } from '../ui/line-plot.tsx';
import { NumberInput } from '../ui/number-input.tsx';
import { PANEL_DASHES, PANEL_NAMES, Swatch } from '../ui/panel-style.tsx';
import { type Line, useView } from '../viewer/view.ts';
import { hasPending, useCompare } from './compare-state.ts';
import { useReadings } from './readings.ts';

export function ProfileDrawer(): ReactNode {
  const stack = useSession((state) => state.stack);
  const line = useView((state) => state.line);
  const profile = useReadings((state) => state.profile);
  const outdated = useCompare((state) => state.stale.length > 0 || hasPending(state) || state.failure !== null);
  // Blurred spikes are far lower than the sources that they spread, and sit on a background.
  const twoAxes = useSession(kindOf) !== 'image';
  if (!line || !stack) return null;
  return (
    <section className="profile" aria-label="Line profile" data-outdated={outdated}>
      <div className="profile-ends">
        <h2>Line profile</h2>
        <p className="note">Drag in a panel, or type the ends as x and y.</p>
        {['From', 'To'].map((word, end) => (
          <div key={word} className="row">
            <span className="grow">{word}</span>
            {(['x', 'y'] as const).map((axis) => (
              <NumberInput
                key={axis}
                label={`${word} ${axis}`}
                value={line[end][axis]}
                least={0}
                most={(axis === 'x' ? stack.width : stack.height) - 1}
                whole
                onChange={(value) =>
                  useView.setState({ line: line.with(end, { ...line[end], [axis]: value }) as Line })
                }
              />
            ))}
          </div>
        ))}
      </div>
      <ul className="row profile-legend">
        {profile?.curves.map(({ id, values }) => (
          <li key={id} className="row">
            <Swatch id={id} />
            {PANEL_NAMES[id]}{' '}
            <span className="note">
              {describeMaximum(values)}
              {id === 'blurred' && twoAxes && ', right axis'}
            </span>
          </li>
        ))}
      </ul>
      {profile && (
        <LinePlot
          className="profile-chart"
          label={`Values at ${profile.distances.length} points along the line`}
          legend={false}
          x={profile.distances.map((pixels) => (pixels * (stack.pixelSizeNm ?? 1000)) / 1000)}
          xAxis={{ suffix: stack.pixelSizeNm === null ? ' px' : ' µm' }}
          series={profile.curves.map(({ id, values }) => ({
            label: PANEL_NAMES[id],
            colour: id,
            dash: PANEL_DASHES[id],
            values,
            onRight: id === 'blurred' && twoAxes,
          }))}
        />
      )}
    </section>
  );
}

function describeMaximum(values: (number | null)[]): string {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? `max ${formatValue(Math.max(...known))}` : 'no values here';
}
