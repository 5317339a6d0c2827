import type { RowRange } from '../core/localizations.ts';

type Visit = (row: number, squaredDistance: number) => void;

/** Indexes some rows, and returns a function that visits those within `radius` of a point. */
export function neighbourFinder(
  points: { x: ArrayLike<number>; y: ArrayLike<number> },
  { start, end }: RowRange,
  radius: number,
): (x: number, y: number, visit: Visit) => void {
  // The grid wraps around, so its size follows the number of points and not their extent.
  const side = 2 ** Math.max(2, Math.ceil(Math.log2(2 * (end - start)) / 2));
  const cellAt = (column: number, row: number) => (column & (side - 1)) + side * (row & (side - 1));
  const first = new Int32Array(side * side).fill(-1);
  const next = new Int32Array(end - start);
  for (let row = end - 1; row >= start; row--) {
    const cell = cellAt(Math.floor(points.x[row] / radius), Math.floor(points.y[row] / radius));
    next[row - start] = first[cell];
    first[cell] = row;
  }
  return (x, y, visit) => {
    const across = Math.floor(x / radius);
    const down = Math.floor(y / radius);
    for (let j = -1; j <= 1; j++) {
      for (let i = -1; i <= 1; i++) {
        for (let row = first[cellAt(across + i, down + j)]; row >= 0; row = next[row - start]) {
          const squared = (points.x[row] - x) ** 2 + (points.y[row] - y) ** 2;
          if (squared <= radius * radius) visit(row, squared);
        }
      }
    }
  };
}

export interface Pair {
  a: number;
  b: number;
  squaredDistance: number;
}

/** One to one, the closest pair first. */
export function closestPairs(candidates: Pair[]): Pair[] {
  const [takenA, takenB] = [new Set<number>(), new Set<number>()];
  return candidates
    .sort((one, other) => one.squaredDistance - other.squaredDistance)
    .filter(({ a, b }) => {
      if (takenA.has(a) || takenB.has(b)) return false;
      takenA.add(a);
      takenB.add(b);
      return true;
    });
}
