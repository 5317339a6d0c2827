// What a picture holds along a line, averaged across a band, and how wide its highest peak is.
import { GAUSSIAN_REACH, normalCdf } from '../core/normal.ts';
import type { Plane } from '../core/stack.ts';
import { clamp } from '../core/statistics.ts';
import type { Point } from '../core/view.ts';
import { type Box, POINT_FLOATS, type PointIndex, pagesIn } from './point-index.ts';

/** In camera pixels, from the outer corner of the first. */
export interface Band {
  from: Point;
  to: Point;
  width: number;
}

export interface Profile {
  /** At the middles of equal steps along the line. */
  values: Float32Array;
  /** Where the highest peak crosses half its height, as distances along the line. Null unless it does on both sides. */
  halfMaximum: [number, number] | null;
  /** How many lie in the band. With only a few, the width is that of single points and not of a structure. */
  points?: number;
}

const STEPS = 400;

function axesOf({ from, to }: Band): { length: number; dx: number; dy: number } {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  return { length, dx: (to.x - from.x) / length, dy: (to.y - from.y) / length };
}

/** In points to a square camera pixel. It is computed from the points, so it does not depend on the zoom. */
export function profileOfPoints(index: PointIndex, band: Band): Profile {
  const { from, to, width } = band;
  const { length, dx, dy } = axesOf(band);
  const step = length / STEPS;
  const [xs, ys] = [
    [from.x, to.x],
    [from.y, to.y],
  ].map((ends) => [Math.min(...ends) - width / 2, Math.max(...ends) + width / 2]);
  const box: Box = [xs[0], ys[0], xs[1], ys[1]];
  const values = new Float32Array(STEPS);
  let points = 0;
  // A slanting line's box is mostly far from it.
  const reachesBand = ([left, top, right, bottom]: Float32Array): boolean =>
    Math.abs((top + bottom - 2 * from.y) * dx - (left + right - 2 * from.x) * dy) <=
    width + (bottom - top) * Math.abs(dx) + (right - left) * Math.abs(dy);
  for (const page of pagesIn(index, box, reachesBand)) {
    for (let i = 0; i < page.length; i += POINT_FLOATS) {
      const x = page[i] - from.x;
      const y = page[i + 1] - from.y;
      const sigma = page[i + 2] || step / 1000;
      const across = y * dx - x * dy;
      const reach = GAUSSIAN_REACH * sigma;
      if (Math.abs(across) > width / 2 + reach) continue;
      const along = x * dx + y * dy;
      if (Math.abs(across) <= width / 2 && along >= 0 && along <= length) points++;
      const inBand = normalCdf((width / 2 - across) / sigma) - normalCdf((-width / 2 - across) / sigma);
      const first = Math.max(0, Math.floor((along - reach) / step));
      const last = Math.min(STEPS - 1, Math.floor((along + reach) / step));
      for (let k = first, before = normalCdf((k * step - along) / sigma); k <= last; k++) {
        const below = normalCdf(((k + 1) * step - along) / sigma);
        values[k] += (inBand * (below - before)) / (step * width);
        before = below;
      }
    }
  }
  return { values, points, halfMaximum: halfMaximumOf(values, step) };
}

/** Interpolated between pixel centres, less the least value on the line, which stands for the background. */
export function profileOfPlane({ width, height, values }: Plane, band: Band): Profile {
  const { length, dx, dy } = axesOf(band);
  const lines = Math.ceil(2 * band.width);
  const at = (x: number, y: number): number => values[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
  const means = Float32Array.from({ length: STEPS }, (_, k) => {
    let total = 0;
    for (let line = 0; line < lines; line++) {
      const [along, across] = [((k + 0.5) / STEPS) * length, ((line + 0.5) / lines - 0.5) * band.width];
      const [x, y] = [band.from.x + along * dx - across * dy - 0.5, band.from.y + along * dy + across * dx - 0.5];
      const [i, j] = [Math.floor(x), Math.floor(y)];
      const row = (of: number): number => at(i, of) + (x - i) * (at(i + 1, of) - at(i, of));
      total += row(j) + (y - j) * (row(j + 1) - row(j));
    }
    return total / lines;
  });
  const background = Math.min(...means);
  const above = means.map((value) => value - background);
  return { values: above, halfMaximum: halfMaximumOf(above, length / STEPS) };
}

function halfMaximumOf(values: Float32Array, step: number): Profile['halfMaximum'] {
  const half = Math.max(...values) / 2;
  const peak = values.indexOf(2 * half);
  const before = values.findLastIndex((value, k) => k < peak && value < half);
  const after = values.findIndex((value, k) => k > peak && value < half);
  if (before < 0 || after < 0) return null;
  const crossing = (k: number): number => (k + 0.5 + (half - values[k]) / (values[k + 1] - values[k])) * step;
  return [crossing(before), crossing(after - 1)];
}
