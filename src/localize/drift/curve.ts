import { type Drift, framesOf, type Localizations, type RowRange } from '../../core/localizations.ts';
import { clamp, mean } from '../../core/statistics.ts';
import type { Point } from '../../core/view.ts';

/** The sample's displacement in nm, at any frame. Only its differences mean anything. */
export type Curve = (frame: number) => Point;

export const STILL: Curve = () => ({ x: 0, y: 0 });

export function middleFrame({ frame }: Localizations, { start, end }: RowRange): number {
  return mean(frame.subarray(start, end));
}

/** Straight lines between two or more knots in order, carried on beyond the ends. */
export function curveThrough(knots: (Point & { frame: number })[]): Curve {
  return (frame) => {
    const next = knots.findIndex((knot, i) => i > 0 && (knot.frame >= frame || i === knots.length - 1));
    const [from, to] = [knots[next - 1], knots[next]];
    const share = (frame - from.frame) / (to.frame - from.frame);
    return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
  };
}

/** The table with the drift taken off its positions. Its other columns are shared, not copied. */
export function withoutDrift(table: Localizations, curve: Curve): Localizations {
  const [x, y] = [table.x.slice(), table.y.slice()];
  for (const { frame, start, end } of framesOf(table)) {
    const shift = curve(frame);
    for (let row = start; row < end; row++) {
      x[row] -= shift.x;
      y[row] -= shift.y;
    }
  }
  return { ...table, x, y };
}

/** From 0 in frame `first`. Nothing is known before that or after `last`, so it stands still there. */
export function sampled(curve: Curve, frames: number, first: number, last: number): Drift {
  const drift = { x: new Float32Array(frames), y: new Float32Array(frames) };
  const origin = curve(first);
  for (let frame = 0; frame < frames; frame++) {
    const { x, y } = curve(clamp(frame, first, last));
    drift.x[frame] = x - origin.x;
    drift.y[frame] = y - origin.y;
  }
  return drift;
}

/** The RMS distance of a curve from its mean over some frames: how much it blurs. */
export function spreadOf(curve: Curve, frames: number[]): number {
  const points = frames.map(curve);
  const [x, y] = [mean(points.map((point) => point.x)), mean(points.map((point) => point.y))];
  return Math.sqrt(mean(points.map((point) => (point.x - x) ** 2 + (point.y - y) ** 2)));
}
