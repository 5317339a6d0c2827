import type { Plane } from './stack.ts';
import type { Point, Range } from './view.ts';

/** A small picture as numbers: one plane, or those of red, green and blue back to back. */
export type Raster = Plane;

/** How values become colours: their share of the range is raised to `gamma`. */
export interface Tint {
  range: Range;
  gamma: number;
}

export function channelsOf({ width, height, values }: Raster): number {
  return values.length / (width * height);
}

/** Colours are averaged. */
export function valueAt(raster: Raster, { x, y }: Point): number {
  const { width, height, values } = raster;
  let total = 0;
  for (let i = y * width + x; i < values.length; i += width * height) total += values[i];
  return total / channelsOf(raster);
}
