import './figures.css';
import type { ReactNode } from 'react';
import { type Curve, impliedRegulariser } from '../../src/core/activation.ts';
import { LinePlot } from '../ui/line-plot.tsx';
import { brief } from './numbers.ts';

interface Props {
  curve: Curve;
  ghost: Curve;
  signed: boolean;
  reach: number;
  colour: string;
  fontSize?: number;
}

/** The penalty whose proximal operator an activation is, beside the soft threshold's ν|x|. */
export function RegulariserPlot({ curve, ghost, signed, reach, colour, fontSize }: Props): ReactNode {
  const { x, g, dip } = impliedRegulariser(curve, reach, signed);
  const mirrored = (half: number[], sign: number): number[] =>
    signed
      ? [
          ...half
            .slice(1)
            .map((value) => sign * value)
            .reverse(),
          ...half,
        ]
      : half;
  return (
    <div className="regulariser">
      <LinePlot
        label="Implied regulariser"
        fontSize={fontSize}
        x={mirrored([0, reach], -1)}
        series={[
          {
            label: 'ℓ1 norm',
            values: mirrored([0, ghost.threshold * reach], 1),
            colour: 'muted',
            dash: [5, 4],
            width: 1.5,
          },
          { label: 'Implied regulariser', x: mirrored(x, -1), values: mirrored(g, 1), colour, width: 3 },
        ]}
        xAxis={{ label: 'Output x', range: [signed ? -reach : 0, reach] }}
        yAxis={{ label: 'Penalty g(x)' }}
      />
      <p className="note">
        {dip === null
          ? 'The activation is the proximal operator of this penalty.'
          : `Not monotone from ${brief(dip[0])} to ${brief(dip[1])}: taken as flat there.`}
      </p>
    </div>
  );
}
