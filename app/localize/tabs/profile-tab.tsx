import { type ReactNode, useEffect } from 'react';
import { formatLength } from '../../../src/core/lengths.ts';
import { significant } from '../../../src/core/statistics.ts';
import type { LocalizePanel, Profile } from '../../../src/engine/localize/api.ts';
import { useSession } from '../../shell/session.ts';
import { counted } from '../../ui/format.ts';
import { LinePlot } from '../../ui/line-plot.tsx';
import { NumberInput } from '../../ui/number-input.tsx';
import { useView } from '../../viewer/view.ts';
import { useAnswers } from '../answers.ts';
import { pixelSizeOf, useLocalize } from '../localize-state.ts';
import { lookOf, NAMES } from '../panels.ts';
import { drawLine, ensureLine } from '../tools.ts';
import { Beside } from './tab-layout.tsx';

export function ProfileTab(): ReactNode {
  const line = useLocalize((state) => state.line);
  const laidOut = useView((state) => state.panel !== null);
  const profiles = useAnswers((state) => state.profiles);
  const pixelSizeNm = useSession(pixelSizeOf);
  useEffect(() => void (laidOut && !line && ensureLine()), [laidOut, line]);
  if (!line) return null;

  const [scale, unit] = pixelSizeNm === null ? [1, 'px'] : [pixelSizeNm, 'nm'];
  const words = (
    <>
      <p className="note">Drag across a filament. Shift + drag pans.</p>
      {(['from', 'to'] as const).map((end) => (
        <div key={end} className="row">
          <span className="grow">
            {end === 'from' ? 'From' : 'To'}, {unit}
          </span>
          {(['x', 'y'] as const).map((axis) => (
            <NumberInput
              key={axis}
              label={`Line ${end} ${axis}`}
              value={significant(line[end][axis] * scale, 5)}
              least={0}
              most={1e5 * scale}
              onChange={(value) => {
                const moved = { ...line, [end]: { ...line[end], [axis]: value / scale } };
                drawLine(moved.from, moved.to);
              }}
            />
          ))}
        </div>
      ))}
      <div className="row">
        <span className="grow">Averaged across, {unit}</span>
        <NumberInput
          label="Line width"
          value={significant(line.width * scale)}
          least={0.01 * scale}
          most={200 * scale}
          onChange={(value) => useLocalize.setState({ line: { ...line, width: value / scale } })}
        />
      </div>
    </>
  );

  const curves = Object.entries(profiles?.curves ?? {}).filter(([, curve]) => curve) as [LocalizePanel, Profile][];
  if (!profiles || curves.length === 0) return <Beside words={words} />;
  const { from, to } = profiles.line;
  const length = scale * Math.hypot(to.x - from.x, to.y - from.y);
  const widthOf = ({ halfMaximum, points }: Profile): string => {
    if (!halfMaximum) return points === 0 ? 'no points' : 'no whole peak';
    const width = significant(scale * (halfMaximum[1] - halfMaximum[0]));
    const from = points === undefined ? '' : ` (${counted(points, 'point')})`;
    return `FWHM ${pixelSizeNm === null ? `${width} px` : formatLength(width)}${from}`;
  };
  const series = curves.map(([id, curve]) => {
    const peak = Math.max(...curve.values) || 1;
    return {
      ...lookOf(id),
      label: `${NAMES[id]}: ${widthOf(curve)}`,
      values: curve.values.map((value) => value / peak),
    };
  });
  return (
    <Beside words={words} outdated={JSON.stringify(profiles.line) !== JSON.stringify(line)}>
      <LinePlot
        label="Each picture along the line, as a share of its highest peak"
        summary=""
        legend
        x={curves[0][1].values.map((_, step, { length: steps }) => ((step + 0.5) / steps) * length)}
        series={series}
        xAxis={{ suffix: ` ${unit}`, range: [0, length] }}
        yAxis={{ label: 'of its peak', range: [0, 1.04] }}
      />
    </Beside>
  );
}
