/** One row for each molecule found in each frame, sorted by frame. A value that is not known is NaN. */
export interface Localizations {
  count: number;
  /** Counts from 0. */
  frame: Uint32Array;
  /** In nm from the outer corner of the first pixel, with y running down. */
  x: Float32Array;
  y: Float32Array;
  /** The spot's width, in nm. */
  sigma: Float32Array;
  /** Photons in the spot. */
  intensity: Float32Array;
  /** Background photons in a pixel. */
  offset: Float32Array;
  /** The deviation of the residuals, in photons. */
  bkgstd: Float32Array;
  /** The deviation of the position along each axis, in nm. */
  uncertainty: Float32Array;
  /** After merging: how many rows became this one. */
  detections?: Uint32Array;
}

/** The movie that a table came from. Its width and height are in camera pixels. */
export interface Field {
  width: number;
  height: number;
  frames: number;
  pixelSizeNm: number;
}

/** How far the sample has moved in each frame since the first, in nm. */
export interface Drift {
  x: Float32Array;
  y: Float32Array;
}

/** The rows from `start` up to, but without, `end`. */
export interface RowRange {
  start: number;
  end: number;
}

export const MEASURES = ['x', 'y', 'sigma', 'intensity', 'offset', 'bkgstd', 'uncertainty'] as const;
export type Measure = (typeof MEASURES)[number];

export const COLUMNS = ['frame', ...MEASURES, 'detections'] as const;
export type Column = (typeof COLUMNS)[number];

/** What to add to a column's values for the user, to whom frames count from 1. */
export function shownOffset(column: Column): number {
  return column === 'frame' ? 1 : 0;
}

/** Rows of zeros. `merged` adds the column `detections`, of ones. */
export function allocateLocalizations(count: number, merged = false): Localizations {
  const column = () => new Float32Array(count);
  return {
    count,
    frame: new Uint32Array(count),
    x: column(),
    y: column(),
    sigma: column(),
    intensity: column(),
    offset: column(),
    bkgstd: column(),
    uncertainty: column(),
    ...(merged && { detections: new Uint32Array(count).fill(1) }),
  };
}

/** The first `count` rows of each batch, so a batch may have room to spare. Batches may come in any order. */
export function concatenateLocalizations(batches: Localizations[]): Localizations {
  const table = allocateLocalizations(
    batches.reduce((total, { count }) => total + count, 0),
    batches.some(({ detections }) => detections),
  );
  let at = 0;
  for (const batch of batches) {
    for (const name of COLUMNS) table[name]?.set(batch[name]?.subarray(0, batch.count) ?? [], at);
    at += batch.count;
  }
  return sortedByFrame(table);
}

/** A copy of the rows with these numbers, in this order. */
export function selectRows(table: Localizations, rows: ArrayLike<number>): Localizations {
  const selected = allocateLocalizations(rows.length, table.detections !== undefined);
  for (const name of COLUMNS) {
    const [from, to] = [table[name], selected[name]];
    if (from && to) for (let i = 0; i < rows.length; i++) to[i] = from[rows[i]];
  }
  return selected;
}

export function filterRows(table: Localizations, keep: (row: number) => boolean): Localizations {
  const rows = new Uint32Array(table.count);
  let kept = 0;
  for (let row = 0; row < table.count; row++) if (keep(row)) rows[kept++] = row;
  return selectRows(table, rows.subarray(0, kept));
}

/** The rows of `count` frames from `first` on. */
export function rowsOfFrames(table: Localizations, first: number, count = 1): RowRange {
  return {
    start: countBelow(table.frame, first, table.count),
    end: countBelow(table.frame, first + count, table.count),
  };
}

/** Each frame that has rows, with them. */
export function* framesOf(table: Localizations): Generator<RowRange & { frame: number }> {
  for (let start = 0, end = 0; start < table.count; start = end) {
    const frame = table.frame[start];
    while (end < table.count && table.frame[end] === frame) end++;
    yield { frame, start, end };
  }
}

/** Among the first `count` of some rising values. */
export function countBelow(sorted: Uint32Array, value: number, count = sorted.length): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A counting sort, which keeps the order within a frame. */
function sortedByFrame(table: Localizations): Localizations {
  const { frame, count } = table;
  if (frame.every((value, row) => row === 0 || frame[row - 1] <= value)) return table;
  const next = new Uint32Array(frame.reduce((last, value) => Math.max(last, value)) + 2);
  for (const value of frame) next[value + 1]++;
  for (let i = 1; i < next.length; i++) next[i] += next[i - 1];
  const rows = new Uint32Array(count);
  for (let row = 0; row < count; row++) rows[next[frame[row]]++] = row;
  return selectRows(table, rows);
}
