// Optics pass almost nothing at the finest checkerboard, so what a high-order difference leaves is noise,
// however dense the sources (after Immerkær 1996). Its variance is fitted as a line in the local level.

import type { Plane } from '../core/stack.ts';
import { fitLine, mean, quantiles, robustDeviation } from '../core/statistics.ts';
import { filterInside } from './filter.ts';
import { joined } from './sample.ts';

export interface NoiseLine {
  /** The deviation of a pixel whose expected value is `level`. */
  sigmaAt(level: number): number;
  gain: number;
}

/** The sixth difference, scaled to keep the variance of white noise. */
const DIFFERENCE = [1, -6, 15, -20, 15, -6, 1].map((tap) => tap / Math.sqrt(924));
/** How much each pixel's variance adds to that of the difference. */
const LEVEL = DIFFERENCE.map((tap) => tap * tap);
const BIN_EDGES = [0.1, 0.3, 0.5, 0.7, 0.85, 0.93, 0.97, 0.99, 0.997];
/** Neighbouring differences share pixels; about this many count as one independent value. */
const CORRELATED = 9;
const FEWEST_IN_BIN = 50;
const MOST_VALUES = 200_000;

/** `floor` is the least deviation that will be reported, so that noise-free data still has a scale. */
export function estimateNoise(frames: Plane[], floor: number): NoiseLine {
  const every = Math.ceil((frames.length * frames[0].values.length) / MOST_VALUES);
  const used = frames.filter((_, i) => i % every === 0);
  const levels = joined(used.map((frame) => filterInside(frame, LEVEL)));
  const differences = joined(used.map((frame) => filterInside(frame, DIFFERENCE)));

  const edges = quantiles(levels, BIN_EDGES);
  const bins = Array.from({ length: edges.length + 1 }, () => ({
    levels: [] as number[],
    differences: [] as number[],
  }));
  for (let i = 0; i < levels.length; i++) {
    // A flat stretch is padding or saturation, and says nothing about the noise.
    if (Math.abs(differences[i]) <= 1e-7 * Math.abs(levels[i])) continue;
    let bin = 0;
    while (levels[i] > edges[bin]) bin++;
    bins[bin].levels.push(levels[i]);
    bins[bin].differences.push(differences[i]);
  }
  const points = bins
    .filter((bin) => bin.levels.length >= FEWEST_IN_BIN)
    .map((bin) => {
      const variance = Math.max(floor * floor, robustDeviation(bin.differences) ** 2);
      return { x: mean(bin.levels), y: variance, weight: bin.levels.length / CORRELATED / (2 * variance * variance) };
    });
  if (points.length === 0) {
    const sigma = Math.max(floor, robustDeviation(joined(frames)));
    return { sigmaAt: () => sigma, gain: 0 };
  }

  const line = fitLine(points);
  const { intercept, slope } =
    line.slope > 3 * line.slopeError ? line : fitLine(points.map((point) => ({ ...point, x: 0 })));
  const least = Math.max(floor * floor, Math.min(...points.map(({ y }) => y)) / 2);
  return { sigmaAt: (level) => Math.sqrt(Math.max(least, intercept + slope * level)), gain: slope };
}
