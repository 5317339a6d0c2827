// Fourier ring correlation (Nieuwenhuizen et al., Nature Methods 2013): down to what period two halves of the data
// show the same thing.
import { formatLength } from '../core/lengths.ts';
import type { Field, Localizations } from '../core/localizations.ts';
import { clamp, significant, sum } from '../core/statistics.ts';
import { segmentsOf } from './segments.ts';
import { cellAt, type FoldedGrid, foldedGrid, signedIndex, transform } from './spectrum.ts';
import { typicalUncertainty } from './summary.ts';

export interface Frc {
  /** Null if it cannot be told. */
  resolutionNm: number | null;
  /** A sentence for the user: the resolution, or why there is none. */
  message: string;
  /** By ring, from the first. Frequencies are in cycles to a nm. It is empty if there is too little data. */
  curve: { frequency: Float32Array; correlation: Float32Array; smoothed: Float32Array };
}

const THRESHOLD = 1 / 7;
const MIN_ROWS = 200;
/** In fewer, most blinks last into the next block, and agree with themselves. */
const MIN_FRAMES = 100;
const MAX_SIDE = 2048;
/** The correlation inside the crossing must be this many times what chance gives. */
const MIN_SIGNIFICANCE = 6;
/** Up to this many cycles across the field, its outline alone correlates the halves. */
const OUTLINE_CYCLES = 4;
/** The share of the field, at each edge, over which points fade out. */
const TAPER = 1 / 8;

/** The halves take turns over `blocks` runs of frames, so that a molecule's repeats mostly stay in one half. */
export function fourierRingCorrelation(table: Localizations, field: Field, blocks = 10): Frc {
  const runs = segmentsOf(table, blocks);
  if (table.count < MIN_ROWS || runs.length < 2 || table.frame[table.count - 1] - table.frame[0] + 1 < MIN_FRAMES) {
    const none = new Float32Array();
    const curve = { frequency: none, correlation: none, smoothed: none };
    return untold(`it takes at least ${MIN_ROWS} localizations, over ${MIN_FRAMES} frames or more`, curve);
  }
  // No resolution is finer than about twice the uncertainty.
  const grid = foldedGrid(field, clamp(0.6 * (typicalUncertainty(table) ?? 8), 1, 10), MAX_SIDE);
  const [width, height] = [field.width * field.pixelSizeNm, field.height * field.pixelSizeNm];
  // One half is the real part and the other the imaginary, so one transform does for both.
  for (const [i, { start, end }] of runs.entries()) {
    for (let row = start; row < end; row++) {
      const weight = taper(table.x[row] / width) * taper(table.y[row] / height);
      grid.values[cellAt(grid, table.x[row], table.y[row]) + (i % 2)] += weight;
    }
  }
  transform(grid, 'transform');

  const correlation = ringCorrelations(grid);
  const smoothed = correlation.map((_, ring) => localMean(correlation, ring));
  const period = grid.side * grid.cellNm;
  const curve = {
    frequency: correlation.map((_, ring) => ring / period).subarray(1),
    correlation: correlation.subarray(1),
    smoothed: smoothed.subarray(1),
  };
  const outline = Math.ceil((OUTLINE_CYCLES * period) / Math.min(width, height, period));
  if (outline >= smoothed.length - 1) return untold('the field is too narrow', curve);
  const below = smoothed.findIndex((value, ring) => ring > outline && value < THRESHOLD);
  if (below < 0)
    return untold(`the halves still agree at ${formatLength(2 * grid.cellNm)}, as when rows are repeated`, curve);
  // A ring has 2π × ring values, of which fewer are independent where the field does not fill the grid.
  const filled = Math.min(1, (width * (1 - TAPER)) / period) * Math.min(1, (height * (1 - TAPER)) / period);
  const scores = correlation.map((value, ring) => value * Math.sqrt(2 * Math.PI * ring * filled)).slice(outline, below);
  if (sum(scores) < MIN_SIGNIFICANCE * Math.sqrt(scores.length) || smoothed[below - 1] < THRESHOLD) {
    return untold('the two halves of the data show no structure in common', curve);
  }
  const resolutionNm = period / (below - (THRESHOLD - smoothed[below]) / (smoothed[below - 1] - smoothed[below]));
  return { resolutionNm, message: `The FRC resolution is ${formatLength(significant(resolutionNm))}.`, curve };
}

function untold(cause: string, curve: Frc['curve']): Frc {
  return { resolutionNm: null, message: `The FRC resolution cannot be told: ${cause}.`, curve };
}

/** A Tukey window. Sharp edges would correlate at every frequency. */
function taper(place: number): number {
  const inside = Math.min(place, 1 - place) / TAPER;
  return inside >= 1 ? 1 : Math.sin((Math.PI / 2) * Math.max(0, inside)) ** 2;
}

function ringCorrelations({ side, values }: FoldedGrid): Float32Array {
  const [cross, powerA, powerB] = [0, 1, 2].map(() => new Float64Array(side / 2));
  for (let j = 0; j <= side / 2; j++) {
    for (let i = 0; i < side; i++) {
      const ring = Math.round(Math.sqrt(signedIndex(i, side) ** 2 + j * j));
      if (ring >= side / 2) continue;
      // With Z = A + iB of real images, 2A(k) = Z(k) + Z*(−k) and 2iB(k) = Z(k) − Z*(−k).
      const here = 2 * (j * side + i);
      const opposite = 2 * ((-j & (side - 1)) * side + (-i & (side - 1)));
      const realA = values[here] + values[opposite];
      const imaginaryA = values[here + 1] - values[opposite + 1];
      const realB = values[here + 1] + values[opposite + 1];
      const imaginaryB = values[opposite] - values[here];
      cross[ring] += realA * realB + imaginaryA * imaginaryB;
      powerA[ring] += realA * realA + imaginaryA * imaginaryA;
      powerB[ring] += realB * realB + imaginaryB * imaginaryB;
    }
  }
  return Float32Array.from(cross, (value, ring) => value / Math.sqrt(powerA[ring] * powerB[ring]) || 0);
}

/** Over a span that grows with the frequency, so that noise does not cross the threshold early. */
function localMean(values: Float32Array, ring: number): number {
  const reach = Math.min(ring, values.length - 1 - ring, Math.max(2, Math.round(ring / 16)));
  return sum(values.subarray(ring - reach, ring + reach + 1)) / (2 * reach + 1);
}
