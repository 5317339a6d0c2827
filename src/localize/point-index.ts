// A table's points in the order of a space-filling curve, so that those near a place are found without the others.
import { countBelow, type Field, type Localizations } from '../core/localizations.ts';
import { GAUSSIAN_REACH } from '../core/normal.ts';
import { clamp, quantiles } from '../core/statistics.ts';
import { drawnSigma } from './render.ts';
import { thinned } from './summary.ts';

/** Plain data. Lengths are in camera pixels, from the outer corner of the first. */
export interface PointIndex {
  width: number;
  height: number;
  /** x, y and the deviation that each is drawn with. */
  points: Float32Array;
  /** Left, top, right and bottom of all that each page of points lights. */
  boxes: Float32Array;
  /** Of the deviations: a low quantile, and the median. */
  sigma: { sharp: number; typical: number };
  /** How many points share a square with a crowded one. The first square holds the field, and each next has half the side. */
  crowding: number[];
}

export type Box = [left: number, top: number, right: number, bottom: number];

export const POINT_FLOATS = 3;
export const PAGE_POINTS = 256;
const KEY_BITS = 16;
/** This share of the points is less crowded. */
const CROWDED = 0.9;

export function indexPoints(table: Localizations, { width, height, pixelSizeNm }: Field): PointIndex {
  const cellsPerNm = 2 ** KEY_BITS / (Math.max(width, height) * pixelSizeNm);
  const cell = (nm: number): number => spreadBits(clamp(nm * cellsPerNm, 0, 2 ** KEY_BITS - 1));
  const unsorted = new Uint32Array(table.count);
  for (let row = 0; row < table.count; row++) unsorted[row] = cell(table.x[row]) | (cell(table.y[row]) << 1);
  const { keys, rows } = sortedByKey(unsorted);

  const points = new Float32Array(table.count * POINT_FLOATS);
  const boxes = new Float32Array(4 * Math.ceil(table.count / PAGE_POINTS));
  for (let page = 0; page < boxes.length / 4; page++) {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = page * PAGE_POINTS; i < Math.min(table.count, (page + 1) * PAGE_POINTS); i++) {
      const row = rows[i];
      const x = table.x[row] / pixelSizeNm;
      const y = table.y[row] / pixelSizeNm;
      const sigma = drawnSigma(table.uncertainty[row], pixelSizeNm);
      points[POINT_FLOATS * i] = x;
      points[POINT_FLOATS * i + 1] = y;
      points[POINT_FLOATS * i + 2] = sigma;
      const reach = GAUSSIAN_REACH * sigma;
      left = Math.min(left, x - reach);
      top = Math.min(top, y - reach);
      right = Math.max(right, x + reach);
      bottom = Math.max(bottom, y + reach);
    }
    boxes.set([left, top, right, bottom], 4 * page);
  }
  const sigmas = thinned(table.uncertainty.subarray(0, table.count)).map((nm) => drawnSigma(nm, pixelSizeNm));
  const [sharp, typical] = sigmas.length > 0 ? quantiles(sigmas, [0.05, 0.5]) : [0, 0];
  return { width, height, points, boxes, sigma: { sharp, typical }, crowding: crowdingOf(keys) };
}

/** The pages of points that may light some of a box. `matters` can leave out more of them, by their own boxes. */
export function pagesIn(
  { points, boxes }: PointIndex,
  [left, top, right, bottom]: Box,
  matters: (own: Float32Array) => boolean = () => true,
): Float32Array[] {
  const pages: Float32Array[] = [];
  const size = PAGE_POINTS * POINT_FLOATS;
  for (let i = 0; i < boxes.length; i += 4) {
    const overlaps = boxes[i] <= right && boxes[i + 1] <= bottom && boxes[i + 2] >= left && boxes[i + 3] >= top;
    if (overlaps && matters(boxes.subarray(i, i + 4))) pages.push(points.subarray((i / 4) * size, (i / 4 + 1) * size));
  }
  return pages;
}

/** Points to a square camera pixel in the bright parts of a picture whose pixels have this side. Panning cannot change it. */
export function brightDensity({ width, height, sigma, crowding }: PointIndex, side: number): number {
  // A lone point peaks at one over this area.
  const area = side * side + 2 * Math.PI * sigma.typical ** 2;
  const level = clamp(Math.log2(Math.max(width, height) / Math.sqrt(area)), 0, KEY_BITS);
  const [coarser, finer] = [crowding[Math.floor(level)], crowding[Math.ceil(level)]];
  return (coarser * (finer / coarser) ** (level % 1)) / area;
}

/** Puts a zero after each of 16 bits. */
function spreadBits(value: number): number {
  let bits = (value | (value << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}

/** A radix sort, which overwrites its input. */
function sortedByKey(unsorted: Uint32Array): { keys: Uint32Array; rows: Uint32Array } {
  const { length } = unsorted;
  const DIGIT = 2 ** 11 - 1;
  let from: { keys: Uint32Array; rows: Uint32Array } = { keys: unsorted, rows: new Uint32Array(length) };
  let to: typeof from = { keys: new Uint32Array(length), rows: new Uint32Array(length) };
  for (let i = 0; i < length; i++) from.rows[i] = i;
  for (const shift of [0, 11, 22]) {
    const { keys, rows } = from;
    const next = new Uint32Array(DIGIT + 2);
    for (let i = 0; i < length; i++) next[((keys[i] >>> shift) & DIGIT) + 1]++;
    for (let digit = 1; digit <= DIGIT; digit++) next[digit] += next[digit - 1];
    for (let i = 0; i < length; i++) {
      const place = next[(keys[i] >>> shift) & DIGIT]++;
      to.keys[place] = keys[i];
      to.rows[place] = rows[i];
    }
    [from, to] = [to, from];
  }
  return from;
}

/** The points of a square are neighbours in the order of their keys. */
function crowdingOf(keys: Uint32Array): number[] {
  const sample = thinned(keys);
  return Array.from({ length: KEY_BITS + 1 }, (_, level) => {
    const span = 4 ** (KEY_BITS - level);
    const counts = sample.map(
      (key) => countBelow(keys, key - (key % span) + span) - countBelow(keys, key - (key % span)),
    );
    return counts.length > 0 ? quantiles(counts, [CROWDED])[0] : 1;
  });
}
