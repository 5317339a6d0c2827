import type { Field, Localizations } from '../core/localizations.ts';
import { median } from '../core/statistics.ts';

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
  const stride = Math.ceil(count / 10_000);
  const known: number[] = [];
  for (let row = 0; row < count; row += stride) if (uncertainty[row] > 0) known.push(uncertainty[row]);
  return known.length > 0 ? median(known) : undefined;
}
