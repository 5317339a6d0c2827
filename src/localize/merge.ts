import { allocateLocalizations, filterRows, framesOf, type Localizations } from '../core/localizations.ts';
import { closestPairs, neighbourFinder, type Pair } from './neighbours.ts';

export interface MergeOptions {
  /** How many frames a molecule may be missing from. */
  maxGap?: number;
  /** Rows farther apart are never joined, however uncertain they are. */
  maxDistanceNm?: number;
}

/** Two sightings of one molecule lie within this many deviations of their difference 99.8% of the time. */
const GATE = 3.5;

/**
 * A molecule seen in consecutive frames becomes one row, in the first of them. Position and width are means weighted
 * by inverse variance. Photons and background add up, as in one long exposure.
 */
export function mergeBlinks(
  table: Localizations,
  { maxGap = 1, maxDistanceNm = 100 }: MergeOptions = {},
): Localizations {
  // Rows without an uncertainty weigh the same, and two of them are joined up to the greatest distance.
  const unknown = (maxDistanceNm / GATE) ** 2;
  const varianceOf = (uncertainty: number): number => (uncertainty > 0 ? uncertainty * uncertainty : unknown);
  const merged = allocateLocalizations(table.count, true);
  const detections = merged.detections as Uint32Array;
  const [weights, lastSeen] = [new Float32Array(table.count), new Uint32Array(table.count)];
  merged.count = 0;

  function join(blink: number, row: number): void {
    const weight = 1 / varianceOf(table.uncertainty[row]);
    detections[blink] = (weights[blink] > 0 ? detections[blink] : 0) + (table.detections?.[row] ?? 1);
    weights[blink] += weight;
    const share = weight / weights[blink];
    merged.x[blink] += share * (table.x[row] - merged.x[blink]);
    merged.y[blink] += share * (table.y[row] - merged.y[blink]);
    merged.sigma[blink] += share * (table.sigma[row] - merged.sigma[blink]);
    merged.intensity[blink] += table.intensity[row];
    merged.offset[blink] += table.offset[row];
    merged.bkgstd[blink] = Math.sqrt(merged.bkgstd[blink] ** 2 + table.bkgstd[row] ** 2);
    merged.uncertainty[blink] = table.uncertainty[row] > 0 ? 1 / Math.sqrt(weights[blink]) : table.uncertainty[row];
    lastSeen[blink] = table.frame[row];
  }

  let open: number[] = [];
  for (const rows of framesOf(table)) {
    open = open.filter((blink) => rows.frame - lastSeen[blink] <= maxGap + 1);
    const near = neighbourFinder(table, rows, maxDistanceNm);
    const candidates: Pair[] = [];
    for (const a of open) {
      near(merged.x[a], merged.y[a], (b, squaredDistance) => {
        const variance = 1 / weights[a] + varianceOf(table.uncertainty[b]);
        if (squaredDistance <= GATE * GATE * variance) candidates.push({ a, b, squaredDistance });
      });
    }
    const blinkOf = new Int32Array(rows.end - rows.start).fill(-1);
    for (const { a, b } of closestPairs(candidates)) blinkOf[b - rows.start] = a;
    for (let row = rows.start; row < rows.end; row++) {
      let blink = blinkOf[row - rows.start];
      if (blink < 0) {
        blink = merged.count++;
        merged.frame[blink] = rows.frame;
        open.push(blink);
      }
      join(blink, row);
    }
  }
  // The copy lets go of the spare rows.
  return filterRows(merged, () => true);
}
