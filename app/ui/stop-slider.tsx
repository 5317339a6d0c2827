import type { ReactNode } from 'react';
import { significant } from '../../src/core/statistics.ts';

interface Props {
  label: string;
  /** The values that the slider can take, in rising order. */
  stops: number[];
  value: number | undefined;
  onChange(value: number): void;
}

/** A slider over uneven values. One between the stops, typed or estimated, is shown at the next. */
export function StopSlider({ label, stops, value, onChange }: Props): ReactNode {
  const next = stops.findIndex((stop) => stop >= (value ?? stops[0]));
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={value?.toString()}
      max={stops.length - 1}
      value={next < 0 ? stops.length - 1 : next}
      disabled={value === undefined}
      onChange={(event) => onChange(stops[event.target.valueAsNumber])}
    />
  );
}

/** Stops in about equal ratios, rounded to two digits. */
export function geometricStops(
  least: number,
  most: number,
  round = (value: number): number => significant(value, 2),
): number[] {
  const steps = 120;
  return [...new Set(Array.from({ length: steps + 1 }, (_, i) => round(least * (most / least) ** (i / steps))))];
}

export function wholeStops(least: number, most: number, step = 1): number[] {
  return Array.from({ length: Math.floor((most - least) / step) + 1 }, (_, i) => least + i * step);
}
