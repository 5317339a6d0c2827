// The scores of the single-molecule localization challenge (Sage et al., Nature Methods 2019), in two dimensions.
import { type Field, framesOf, type Localizations, type RowRange, rowsOfFrames } from '../core/localizations.ts';
import { closestPairs, neighbourFinder, type Pair } from './neighbours.ts';

const EDGE_NM = 450;
const TOLERANCE_NM = 250;
/** In dense frames nearly any point has some molecule within 250 nm. */
const STRICT_TOLERANCE_NM = 50;

export interface Score {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
  /** In percent. NaN if neither table has a point to score. */
  jaccard: number;
  jaccardAt50Nm: number;
  /** Of the distance, not of one axis. This and the efficiency are NaN if nothing matches. */
  rmseNm: number;
  efficiency: number;
  /** The row of each match in either table. */
  pairs: { found: Uint32Array; truth: Uint32Array };
}

/** `frames` counts from 0, and is the whole movie unless given. */
export function scoreLocalizations(
  found: Localizations,
  truth: Localizations,
  field: Field,
  frames = { first: 0, count: field.frames },
): Score {
  const [isFound, isTrue] = [found, truth].map((table) => awayFromEdge(table, field));
  const foundCount = countIn(rowsOfFrames(found, frames.first, frames.count), isFound);
  const trueCount = countIn(rowsOfFrames(truth, frames.first, frames.count), isTrue);
  const [foundRows, trueRows] = [0, 1].map(() => new Uint32Array(Math.min(foundCount, trueCount)));
  let [matched, close, squares] = [0, 0, 0];
  for (const { frame, start, end } of framesOf(found)) {
    if (frame < frames.first || frame >= frames.first + frames.count) continue;
    const near = neighbourFinder(truth, rowsOfFrames(truth, frame), TOLERANCE_NM);
    const candidates: Pair[] = [];
    for (let a = start; a < end; a++) {
      if (!isFound(a)) continue;
      near(found.x[a], found.y[a], (b, squaredDistance) => {
        if (isTrue(b)) candidates.push({ a, b, squaredDistance });
      });
    }
    for (const { a, b, squaredDistance } of closestPairs(candidates)) {
      foundRows[matched] = a;
      trueRows[matched++] = b;
      squares += squaredDistance;
      // Close pairs are taken first, so a tighter tolerance would have made the same ones.
      if (squaredDistance <= STRICT_TOLERANCE_NM ** 2) close++;
    }
  }
  const jaccardOf = (matches: number) => (100 * matches) / (foundCount + trueCount - matches);
  const rmseNm = Math.sqrt(squares / matched);
  return {
    truePositives: matched,
    falsePositives: foundCount - matched,
    falseNegatives: trueCount - matched,
    jaccard: jaccardOf(matched),
    jaccardAt50Nm: jaccardOf(close),
    rmseNm,
    efficiency: 100 - Math.hypot(100 - jaccardOf(matched), rmseNm),
    pairs: { found: foundRows.subarray(0, matched), truth: trueRows.subarray(0, matched) },
  };
}

function awayFromEdge({ x, y }: Localizations, { width, height, pixelSizeNm }: Field): (row: number) => boolean {
  const [right, bottom] = [width * pixelSizeNm - EDGE_NM, height * pixelSizeNm - EDGE_NM];
  return (row) => x[row] >= EDGE_NM && x[row] <= right && y[row] >= EDGE_NM && y[row] <= bottom;
}

function countIn({ start, end }: RowRange, counts: (row: number) => boolean): number {
  let count = 0;
  for (let row = start; row < end; row++) if (counts(row)) count++;
  return count;
}
