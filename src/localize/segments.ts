import { type Localizations, type RowRange, rowsOfFrames } from '../core/localizations.ts';

/** At most `count` runs of whole frames, with nearly equal numbers of rows. None is empty. */
export function segmentsOf(table: Localizations, count: number): RowRange[] {
  if (table.count === 0) return [];
  const starts = new Set<number>();
  for (let i = 0; i < count; i++) {
    starts.add(rowsOfFrames(table, table.frame[Math.floor((i * table.count) / count)]).start);
  }
  return [...starts].map((start, i, all) => ({ start, end: all[i + 1] ?? table.count }));
}
