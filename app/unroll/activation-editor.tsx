import './figures.css';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useMemo } from 'react';
import { activate, type Curve, handlesOf, isLet, softThreshold, withHandle } from '../../src/core/activation.ts';
import { clamp, significant } from '../../src/core/statistics.ts';
import type { Point, Range } from '../../src/core/view.ts';
import { LinePlot, type PlotSeries } from '../ui/line-plot.tsx';
import { brief } from './numbers.ts';

interface Props {
  curve: Curve;
  /** The soft threshold to compare it with. */
  ghost: Curve;
  /** The curve before any drag. Give it from the start: a new series makes a new chart, which drops the handle. */
  before?: Curve;
  /** As for wavelet details. Otherwise ψ is zero below zero. */
  signed: boolean;
  /** The values that the activation is given, for the histogram behind it. */
  inputs?: ArrayLike<number>;
  /** The greatest input that is shown. It must hold still during a drag: see `reachOf`. */
  reach: number;
  /** A colour of theme.css. */
  colour: string;
  fontSize?: number;
  className?: string;
  /** Gives the curve its handles. */
  onChange?(curve: Curve): void;
}

const BINS = 150;
/** Of the reach. */
const KEY_STEP = 0.02;
const KEYS: Record<string, number | undefined> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };

/** Enough to show all of a curve's bend. */
export function reachOf(curve: Curve): number {
  return significant((isLet(curve) ? 3.6 : 8) * curve.threshold || 1, 2);
}

/** An activation over the histogram of its inputs. A LET has five handles, and a soft threshold one at its knee. */
export function ActivationEditor(props: Props): ReactNode {
  const { curve, ghost, before, signed, inputs, reach, colour, fontSize, className, onChange } = props;
  const least = signed ? -reach : -reach / 4;
  const across: Range = [least, reach];
  const up: Range = [signed ? -1.15 * reach : -0.06 * reach, 1.15 * reach];
  const x = Array.from({ length: BINS + 1 }, (_, i) => least + (i * (reach - least)) / BINS);
  const counts = useMemo(() => inputs && histogramOf(inputs, least, reach), [inputs, least, reach]);
  const along = (one: Curve): number[] => x.map((u) => activate(one, u, signed));
  const series: PlotSeries[] = [
    ...(counts ? [{ label: 'Inputs', values: counts, colour: 'edge', shape: 'bars', onRight: true } as const] : []),
    { label: 'Soft threshold', values: along(ghost), colour: 'muted', dash: [5, 4], width: 1.5 },
    ...(before ? [{ label: 'Unedited', values: along(before), colour, dash: [1.5, 3], width: 1.5 }] : []),
    { label: 'Activation', values: along(curve), colour, width: 3 },
  ];
  const samples = [0.1, 0.25, 0.5, 1].map((share) => share * reach);
  const summary = `It takes ${samples.map((u) => `${brief(u)} to ${brief(activate(curve, u, signed))}`).join(', ')}. The soft threshold takes ${brief(ghost.threshold)} off every input.`;

  const plot = { across, up, colour, step: KEY_STEP * reach };
  const handles = isLet(curve) ? (
    [...handlesOf(curve).entries()].map(([i, u]) => (
      <Handle
        key={i}
        {...plot}
        label={`Output at input ${brief(u)}`}
        axis="y"
        at={{ x: u, y: activate(curve, u, signed) }}
        limits={[signed ? up[0] : 0, up[1]]}
        onChange={(value) => onChange?.(withHandle(curve, i, value))}
      />
    ))
  ) : (
    <Handle
      {...plot}
      label="Threshold"
      axis="x"
      at={{ x: curve.threshold, y: 0 }}
      limits={[0, reach]}
      onChange={(value) => onChange?.(softThreshold(value))}
    />
  );
  return (
    <LinePlot
      label="Activation"
      {...{ summary, x, series, fontSize, className }}
      xAxis={{ label: signed ? 'Input: a wavelet detail' : 'Input u', range: across }}
      yAxis={{ label: 'Output', range: up }}
      rightAxis={{ label: 'Number of inputs', log: true, range: [0.7, 1.5 * Math.max(10, ...(counts ?? []))] }}
    >
      {onChange && handles}
    </LinePlot>
  );
}

interface HandleProps {
  label: string;
  at: Point;
  /** The one that it moves along. */
  axis: 'x' | 'y';
  across: Range;
  up: Range;
  limits: Range;
  step: number;
  colour: string;
  onChange(value: number): void;
}

function Handle({ label, at, axis, across, up, limits, step, colour, onChange }: HandleProps): ReactNode {
  const percent = (value: number, [low, high]: Range): string => `${100 * clamp((value - low) / (high - low), 0, 1)}%`;
  const change = (value: number): void => onChange(significant(clamp(value, ...limits), 4));
  const drag = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const box = (currentTarget.parentElement as HTMLElement).getBoundingClientRect();
    const [low, high] = axis === 'x' ? across : up;
    change(
      low + (high - low) * (axis === 'x' ? (clientX - box.left) / box.width : (box.bottom - clientY) / box.height),
    );
  };
  const press = (event: KeyboardEvent): void => {
    const direction = KEYS[event.key];
    if (!direction) return;
    event.preventDefault();
    change(at[axis] + direction * step * (event.shiftKey ? 5 : 1));
  };
  return (
    <div
      className="curve-handle"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === 'x' ? 'horizontal' : 'vertical'}
      aria-valuenow={Math.abs(at[axis]) < 1e-6 * step ? 0 : significant(at[axis], 4)}
      aria-valuemin={significant(limits[0], 4)}
      aria-valuemax={significant(limits[1], 4)}
      style={{ left: percent(at.x, across), bottom: percent(at.y, up), color: `var(--${colour})` }}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={press}
    />
  );
}

/** Counts around `BINS + 1` evenly spaced values. */
function histogramOf(values: ArrayLike<number>, least: number, most: number): number[] {
  const counts: number[] = Array(BINS + 1).fill(0);
  for (let i = 0; i < values.length; i++) {
    const bin = Math.round(((values[i] - least) / (most - least)) * BINS);
    if (bin >= 0 && bin <= BINS) counts[bin]++;
  }
  return counts;
}
