import './figures.css';
import { memo, type ReactNode } from 'react';
import { activate, type Curve } from '../../src/core/activation.ts';
import { clamp } from '../../src/core/statistics.ts';

interface Props {
  curve: Curve;
  /** Drawn faintly behind it. */
  before?: Curve;
  signed: boolean;
  reach: number;
  /** Draws ψ(u) − u in place of ψ(u), with this much above and below the middle. */
  magnified?: number;
}

const POINTS = 32;

/** An activation in miniature, from zero to `reach`, in the current colour. */
export const CurveGlyph = memo(({ curve, before, signed, reach, magnified }: Props): ReactNode => {
  const pointsOf = (one: Curve): string =>
    Array.from({ length: POINTS + 1 }, (_, i) => {
      const u = (i * reach) / POINTS;
      const output = activate(one, u, signed);
      const height = clamp(magnified ? (1 + (output - u) / magnified) / 2 : output / reach, -0.1, 1.1);
      return `${i},${(POINTS * (1 - height)).toFixed(2)}`;
    }).join(' ');
  return (
    <svg className="curve-glyph" viewBox={`0 0 ${POINTS} ${POINTS}`} preserveAspectRatio="none" aria-hidden="true">
      {before && <polyline className="before" points={pointsOf(before)} />}
      <polyline points={pointsOf(curve)} />
    </svg>
  );
});
