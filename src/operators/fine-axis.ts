// One axis of a Gaussian blur from a fine grid onto the camera's pixels, as banded matrices.
import { cholesky, solveCholesky } from '../core/cholesky.ts';
import { gaussian } from '../core/psf.ts';
import { dot } from '../core/statistics.ts';

/** The part of a matrix's row that is not zero. */
export interface BandRow {
  first: number;
  weights: Float64Array;
}

export interface FineOptics {
  /** Fine cells to a camera pixel, along each axis. */
  zoom: number;
  /** σ, in camera pixels. */
  width: number;
}

/** Fine cells are counted from the start of the margin, and pixels from the first that is observed. */
export interface FineAxis {
  /** A: a row for each pixel. */
  forward: BandRow[];
  /** P = Aᵀ(AAᵀ + εI)⁻¹: a row for each cell. */
  backward: BandRow[];
  /** PA, which is symmetric, and has no eigenvalue above 1. */
  gram: BandRow[];
}

/** ε, as a share of ‖AAᵀ‖. Detail that the blur passes more weakly than its root is not made up for. */
const DAMPING = 0.05;
/** In widths: beyond it a spot, and a row of the inverse, are too small to count. */
const REACH = { spot: 4, inverse: 13 };
/** Ends of a row below this share of its largest weight are dropped. */
const NEGLIGIBLE = 5e-4;

export function fineAxis(pixels: number, margin: number, { zoom, width }: FineOptics): FineAxis {
  const cells = zoom * (pixels + 2 * margin);
  const reach = Math.ceil(REACH.spot * width);
  const forward = Array.from({ length: pixels }, (_, pixel): BandRow => {
    const first = zoom * Math.max(0, pixel + margin - reach);
    const length = Math.min(cells, zoom * (pixel + margin + reach + 1)) - first;
    const share = (k: number): number => gaussian((first + k + 0.5) / zoom - 0.5 - margin - pixel, width);
    return { first, weights: Float64Array.from({ length }, (_, k) => share(k) / (width * Math.sqrt(2 * Math.PI))) };
  });

  // A pixel's row of the inverse depends only on the pixels near it, and on how near the borders are.
  const near = Math.ceil(REACH.inverse * width);
  const rows = new Map<string, Float64Array>();
  const inverse = forward.map((_, pixel): BandRow => {
    const [first, end] = [Math.max(0, pixel - near), Math.min(pixels, pixel + near + 1)];
    const key = [pixel, pixels - pixel].map((distance) => Math.min(distance, near + reach + 1)).join();
    if (!rows.has(key)) rows.set(key, inverseRow(forward.slice(first, end), pixel - first, DAMPING * zoom));
    return { first, weights: rows.get(key) as Float64Array };
  });
  const backward = product(transposed(forward, cells), inverse);
  return {
    forward: forward.map(trimmed),
    backward: backward.map(trimmed),
    gram: product(backward, forward).map(trimmed),
  };
}

function inverseRow(rows: BandRow[], which: number, damping: number): Float64Array {
  const n = rows.length;
  const matrix = new Float64Array(n * n);
  for (const [r, later] of rows.entries()) {
    for (const [c, earlier] of rows.slice(0, r + 1).entries()) {
      const shared = earlier.weights.subarray(later.first - earlier.first);
      matrix[r * n + c] = dot(shared, later.weights) + (r === c ? damping : 0);
    }
  }
  return solveCholesky(
    cholesky(matrix, n) as Float64Array,
    rows.map((_, i) => Number(i === which)),
  );
}

function transposed(rows: BandRow[], columns: number): BandRow[] {
  const lists = Array.from({ length: columns }, () => ({ first: 0, weights: [] as number[] }));
  for (const [r, { first, weights }] of rows.entries()) {
    for (const [k, weight] of weights.entries())
      if (lists[first + k].weights.push(weight) === 1) lists[first + k].first = r;
  }
  return lists.map(({ first, weights }) => ({ first, weights: Float64Array.from(weights) }));
}

/** The rows of `right` start and end in order. */
function product(left: BandRow[], right: BandRow[]): BandRow[] {
  return left.map((row) => {
    const used = right.slice(row.first, row.first + row.weights.length);
    if (used.length === 0) return row;
    const [{ first }, last] = [used[0], used[used.length - 1]];
    const weights = new Float64Array(last.first + last.weights.length - first);
    for (const [k, other] of used.entries()) {
      for (let j = 0; j < other.weights.length; j++)
        weights[other.first - first + j] += row.weights[k] * other.weights[j];
    }
    return { first, weights };
  });
}

function trimmed({ first, weights }: BandRow): BandRow {
  const least = NEGLIGIBLE * Math.max(...weights.map(Math.abs));
  const counts = (weight: number): boolean => Math.abs(weight) >= least;
  const start = Math.max(0, weights.findIndex(counts));
  return { first: first + start, weights: weights.subarray(start, weights.findLastIndex(counts) + 1) };
}
