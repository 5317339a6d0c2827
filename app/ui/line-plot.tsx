import { lazy, type ReactNode, Suspense } from 'react';
import { significant } from '../../src/core/statistics.ts';

export interface PlotAxis {
  label?: string;
  /** Values that are not positive are then left out. */
  log?: boolean;
  /** Fitted to the data if not given. */
  range?: readonly [number, number];
  /** Ticks only at whole numbers. */
  whole?: boolean;
  /** Follows each tick, as in " px". */
  suffix?: string;
  hidden?: boolean;
}

export interface PlotSeries {
  label: string;
  /** Null and NaN are gaps. */
  values: ArrayLike<number | null>;
  /** Its own places, rising, where they are not the plot's. */
  x?: ArrayLike<number>;
  /** A colour of theme.css, such as `fista` or `muted`. */
  colour: string;
  /** In CSS pixels: see `PANEL_DASHES`. */
  dash?: readonly number[];
  shape?: 'line' | 'area' | 'bars' | 'stems' | 'points';
  width?: number;
  onRight?: boolean;
}

export interface LinePlotProps {
  /** What the plot shows. A screen reader gets this, then `summary`. */
  label: string;
  /** By default, where each series starts, peaks and ends. */
  summary?: string;
  /** Rising. */
  x: ArrayLike<number>;
  series: readonly PlotSeries[];
  xAxis?: PlotAxis;
  yAxis?: PlotAxis;
  rightAxis?: PlotAxis;
  /** A vertical line at this x. */
  marker?: number | null;
  legend?: boolean;
  /** Of the axes' text, in CSS pixels. */
  fontSize?: number;
  className?: string;
  /** The x under a press or a drag. Give the keyboard another way to the same thing. */
  onPick?(x: number): void;
  /** Laid over exactly the area between the axes, so that with fixed ranges it can place things in percent. */
  children?: ReactNode;
}

const PlotCanvas = lazy(() => import('./plot-canvas.tsx'));

/** A chart in the theme's colours that fills the box which `className` gives it. uPlot loads with the first one. */
export function LinePlot(props: LinePlotProps): ReactNode {
  const { label, x, series, legend = series.length > 1, fontSize, className = '' } = props;
  const summary = props.summary ?? series.map((one) => summarise(one, one.x ?? x)).join(' ');
  return (
    <div className={`line-plot ${className}`}>
      {legend && (
        <ul className="plot-legend" style={{ fontSize }}>
          {series.map((one) => (
            <li key={one.label} className="row">
              <Key {...one} />
              {one.label}
            </li>
          ))}
        </ul>
      )}
      <Suspense fallback={<div className="plot-area" aria-busy="true" />}>
        <PlotCanvas {...props} summary={`${label}. ${summary}`} />
      </Suspense>
    </div>
  );
}

function Key({ colour, dash = [], shape = 'line' }: PlotSeries): ReactNode {
  const stroke = `var(--${colour})`;
  return (
    <svg className="plot-key" viewBox="0 0 23 10" aria-hidden="true">
      {shape === 'line' && <path d="M0 5h23" strokeWidth="2.5" style={{ stroke, strokeDasharray: dash.join(' ') }} />}
      {(shape === 'bars' || shape === 'area') && <path d="M5 5h18" strokeWidth="10" opacity="0.5" style={{ stroke }} />}
      {shape === 'stems' && <path d="M17 3v7" strokeWidth="1.5" style={{ stroke }} />}
      {(shape === 'points' || shape === 'stems') && (
        <circle cx="17" cy={shape === 'stems' ? 3 : 5} r="2.5" style={{ fill: stroke }} />
      )}
    </svg>
  );
}

function summarise({ label, values }: PlotSeries, x: ArrayLike<number>): string {
  const known = Array.from(values, (y, i) => ({ x: x[i], y: y ?? Number.NaN })).filter(({ y }) => Number.isFinite(y));
  if (known.length === 0) return `${label}: no values.`;
  const at = ({ x, y }: (typeof known)[number]): string => `${significant(y, 3)} at ${significant(x, 3)}`;
  const least = known.reduce((a, b) => (b.y < a.y ? b : a));
  const most = known.reduce((a, b) => (b.y > a.y ? b : a));
  return `${label}: from ${at(known[0])} to ${at(known[known.length - 1])}; least ${at(least)}, greatest ${at(most)}.`;
}
