// Numbers read off the engine's planes, and how prose writes them.
import type { Plane } from '../../../src/core/stack.ts';
import { dot, significant, sum } from '../../../src/core/statistics.ts';
import type { Point } from '../../../src/core/view.ts';

export function valueAt({ width, height, values }: Plane, { x, y }: Point): number {
  return x >= 0 && x < width && y >= 0 && y < height ? values[y * width + x] : 0;
}

export function rowOf({ width, values }: Plane, y: number): number[] {
  return Array.from(values.subarray(y * width, (y + 1) * width));
}

export function peakOf({ values }: Plane): number {
  return values.reduce((peak, value) => Math.max(peak, Math.abs(value)), 0);
}

export function rmsOf({ values }: Plane): number {
  return Math.sqrt(dot(values, values) / values.length);
}

export function minus(a: Plane, b: Plane): Plane {
  return { ...a, values: a.values.map((value, i) => value - b.values[i]) };
}

/** In the 3 × 3 pixels around a point. */
export function lightAround(plane: Plane, { x, y }: Point): number {
  return sum([-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => valueAt(plane, { x: x + across, y: y + down }))));
}

/** The share of an estimate's light that lies on the pixels of the true spikes. */
export function shareInPlace(estimate: Plane, spikes: Point[]): number {
  return sum(spikes.map((spike) => valueAt(estimate, spike))) / (sum(estimate.values) || 1);
}

/** Pixels brighter than `least` that touch no true spike. */
export function falseSpikes({ width, values }: Plane, spikes: Point[], least: number): Point[] {
  return Array.from(values, (value, i) => ({ x: i % width, y: Math.floor(i / width), value })).filter(
    ({ x, y, value }) => value > least && spikes.every((spike) => Math.hypot(spike.x - x, spike.y - y) > 1.5),
  );
}

/** How far the middle of a profile lies below its peak, as a share of the peak. */
export function dipOf(profile: number[], middle: number): number {
  return 1 - (profile[Math.floor(middle)] + profile[Math.ceil(middle)]) / 2 / (Math.max(...profile) || 1);
}

export function placeOfMost(values: number[]): number {
  return values.indexOf(Math.max(...values));
}

export function about(value: number, digits = 2): string {
  const rounded = significant(value, digits) || 0;
  return (
    Math.abs(rounded) < 1e7 ? rounded.toLocaleString('en', { maximumFractionDigits: 6 }) : rounded.toExponential()
  ).replace('-', '−');
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function decibels(value: number): string {
  return value === Number.POSITIVE_INFINITY ? 'no error' : `${value.toFixed(1).replace('-', '−')} dB`;
}
