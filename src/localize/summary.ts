import { type Column, type Field, type Localizations, shownOffset } from '../core/localizations.ts';
import { median, quantiles } from '../core/statistics.ts';

export function countsPerFrame(table: Localizations, { frames }: Field): Uint32Array {
  const counts = new Uint32Array(frames);
  for (let row = 0; row < table.count; row++) counts[table.frame[row]]++;
  return counts;
}

/**
 * Where in their pixels the points lie. Molecules do not know the camera's grid, so uneven bins are the method's
 * doing. `worstDeviation` is the farthest that a bin of either axis is from the mean, as a share of it.
 */
export function subpixelHistogram(
  table: Localizations,
  { pixelSizeNm }: Field,
  bins = 10,
): { x: Uint32Array; y: Uint32Array; worstDeviation: number } {
  const [x, y] = [table.x, table.y].map((positions) => {
    const counts = new Uint32Array(bins);
    for (let row = 0; row < table.count; row++) {
      const bin = Math.floor((positions[row] * bins) / pixelSizeNm);
      counts[((bin % bins) + bins) % bins]++;
    }
    return counts;
  });
  const deviations = [...x, ...y].map((count) => Math.abs((count * bins) / table.count - 1));
  return { x, y, worstDeviation: table.count > 0 ? Math.max(...deviations) : 0 };
}

/** The median, in nm, over the rows that have one. */
export function typicalUncertainty({ uncertainty, count }: Localizations): number | undefined {
  const known = thinned(uncertainty.subarray(0, count)).filter((value) => value > 0);
  return known.length > 0 ? median(known) : undefined;
}

/** Equal bins from `low` to `high`, in the units of the CSV file. */
export interface ColumnHistogram {
  low: number;
  high: number;
  /** Before the filters, and after them. */
  all: Uint32Array;
  kept: Uint32Array;
}

const BINS = 60;
/** A few wild values would squeeze all the rest into one bin, so they are left out. */
const SHOWN_SHARES = [0.002, 0.99];

/** Undefined if the table has no value in that column. */
export function columnHistogram(all: Localizations, kept: Localizations, column: Column): ColumnHistogram | undefined {
  const values = all[column]?.subarray(0, all.count) ?? new Float32Array();
  const sample = thinned(values).filter(Number.isFinite);
  if (sample.length === 0) return undefined;
  let [low, high] = column === 'frame' ? [values[0], values[values.length - 1]] : quantiles(sample, SHOWN_SHARES);
  let bins = BINS;
  if (values instanceof Uint32Array) {
    // Each bin holds equally many whole numbers.
    const span = Math.ceil(high) - Math.floor(low) + 1;
    const width = Math.ceil(span / BINS);
    bins = Math.ceil(span / width);
    low = Math.floor(low) - 0.5;
    high = low + bins * width;
  } else {
    const margin = (high - low) / 20 || Math.abs(low) / 20 || 1;
    [low, high] = [low < 0 ? low - margin : Math.max(0, low - margin), high + margin];
  }
  const countsOf = (table: Localizations): Uint32Array => {
    const [counts, of, scale] = [new Uint32Array(bins), table[column] ?? values, bins / (high - low)];
    for (let row = 0; row < table.count; row++) {
      if (of[row] >= low && of[row] < high) counts[Math.floor((of[row] - low) * scale)]++;
    }
    return counts;
  };
  const [counts, offset] = [countsOf(all), shownOffset(column)];
  return { low: low + offset, high: high + offset, all: counts, kept: kept === all ? counts : countsOf(kept) };
}

/** Plenty for an estimate. */
export function thinned(values: ArrayLike<number>): number[] {
  const stride = Math.max(1, Math.ceil(values.length / 10_000));
  return Array.from({ length: Math.ceil(values.length / stride) }, (_, i) => values[i * stride]);
}
