// Splits small blocks of a picture into orthogonal polynomials. White noise gives each the same variance, and
// independently, so choosing blocks by some terms does not bias the others.
import type { Plane } from '../core/stack.ts';
import { dot } from '../core/statistics.ts';

export interface Block {
  /** The mean of its second darkest quarter, which a hot pixel or two do not raise. */
  level: number;
  /** The mean squares of the terms of highest degree, which blur weakens most, and of those next below. */
  fine: number;
  middle: number;
  /** The mean square of all that a quadratic surface leaves. */
  rough: number;
}

const SIDE = 8;
const STEP = 4;
/** Keeps blocks off a JPEG's own grid. */
const OFFSET = 2;
/** The least total degree of each kind of term, and how many such terms there are. */
const FINE = { degree: 11, terms: 10 };
const MIDDLE = { degree: 6, terms: 33 };
const ROUGH = { degree: 3, terms: 58 };

const BASIS = polynomials();

/** Orthonormal over a block's side, by rising degree, back to back. */
function polynomials(): Float64Array {
  const rows: number[][] = [];
  for (let degree = 0; degree < SIDE; degree++) {
    const power = Array.from({ length: SIDE }, (_, x) => (x - (SIDE - 1) / 2) ** degree);
    const rest = rows.reduce((left, row) => left.map((value, x) => value - dot(left, row) * row[x]), power);
    rows.push(rest.map((value) => value / Math.hypot(...rest)));
  }
  return Float64Array.from(rows.flat());
}

/** The blocks of a patch, without those that are flat or that hold a value not strictly between `low` and `high`. */
export function blocksOf({ width, height, values }: Plane, low: number, high: number): Block[] {
  const blocks: Block[] = [];
  const across = new Float64Array(height * SIDE);
  for (let left = Math.min(OFFSET, Math.max(0, width - SIDE)); left + SIDE <= width; left += STEP) {
    for (let y = 0; y < height; y++) {
      const start = y * width + left;
      let isUsable = true;
      for (let x = 0; x < SIDE; x++) isUsable &&= values[start + x] > low && values[start + x] < high;
      for (let u = 0; u < SIDE; u++) {
        let total = isUsable ? 0 : Number.NaN;
        for (let x = 0; x < SIDE; x++) total += BASIS[u * SIDE + x] * values[start + x];
        across[u * height + y] = total;
      }
    }
    for (let top = Math.min(OFFSET, Math.max(0, height - SIDE)); top + SIDE <= height; top += STEP) {
      const energies = energiesAt(across, height, top);
      const level = levelAt(values, top * width + left, width);
      // Rounding in the sums leaves a flat block a trace of its level.
      if (energies.rough > (1e-10 * level) ** 2) blocks.push({ level, ...energies });
    }
  }
  return blocks;
}

function levelAt(values: Float32Array, corner: number, width: number): number {
  const half = SIDE / 2;
  let [darkest, second] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let quarter = 0; quarter < 4; quarter++) {
    const start = corner + half * ((quarter >> 1) * width + (quarter & 1));
    let total = 0;
    for (let y = 0; y < half; y++) for (let x = 0; x < half; x++) total += values[start + y * width + x];
    second = Math.min(second, Math.max(darkest, total));
    darkest = Math.min(darkest, total);
  }
  return second / (half * half);
}

function energiesAt(across: Float64Array, height: number, top: number): Omit<Block, 'level'> {
  let [fine, middle, rough] = [0, 0, 0];
  for (let u = 0; u < SIDE; u++) {
    for (let v = 0; v < SIDE; v++) {
      let term = 0;
      for (let y = 0; y < SIDE; y++) term += BASIS[v * SIDE + y] * across[u * height + top + y];
      if (u + v >= ROUGH.degree) rough += term * term;
      if (u + v >= FINE.degree) fine += term * term;
      else if (u + v >= MIDDLE.degree) middle += term * term;
    }
  }
  return { fine: fine / FINE.terms, middle: middle / MIDDLE.terms, rough: rough / ROUGH.terms };
}
