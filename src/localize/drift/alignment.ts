// How well each run of frames lies on all the others, and what that says about moving it. The measure is the sum, over
// points, of the logarithm of the density that the other runs' points make there, each as a Gaussian.
import type { Localizations, RowRange } from '../../core/localizations.ts';
import { sum } from '../../core/statistics.ts';
import { neighbourFinder } from '../neighbours.ts';

/** A Gaussian likelihood for further shifts s of the runs, x then y for each: exp(pull · s − s · precision · s / 2). */
export interface Alignment {
  sharpness: number;
  pull: Float64Array;
  precision: Float64Array;
}

/** Row by row. */
type Matrix2 = [number, number, number, number];

interface RunSums {
  sharpness: number;
  gradient: [number, number];
  /** Of the points' gradients: the noise of their sum. */
  scatter: Matrix2;
  /** Minus the second derivative: how the gradient answers a shift. */
  curvature: Matrix2;
  /** How much of the curvature came from each other run. Neighbours by chance add none, on average. */
  partners: Float64Array;
}

/** In kernel widths. */
export const KERNEL_REACH = 3;
/** A cut kernel's curvature needs this, or it would find structure in an even scatter: its variance along one axis. */
const CUT_VARIANCE = 1 - KERNEL_REACH ** 2 / 2 / Math.expm1(KERNEL_REACH ** 2 / 2);
/** The density that is added everywhere, in neighbours, so that a false or lonely point pulls at nothing. */
const FLOOR = 0.5;
/** The share of a run's springs that is spread over all the others. */
const LOOSE_TIE = 0.05;

/** The sum is over every `stride`th point. */
export function measureAlignment(points: Localizations, runs: RowRange[], kernelNm: number, stride: number): Alignment {
  const runOf = new Uint8Array(points.count);
  for (const [run, { start, end }] of runs.entries()) runOf.fill(run, start, end);
  const near = neighbourFinder(points, { start: 0, end: points.count }, KERNEL_REACH * kernelNm);
  const all = runs.map(({ start, end }, run) => {
    const sums: RunSums = {
      sharpness: 0,
      gradient: [0, 0],
      scatter: [0, 0, 0, 0],
      curvature: [0, 0, 0, 0],
      partners: new Float64Array(runs.length),
    };
    for (let row = start; row < end; row += stride) {
      const others: number[] = [];
      near(points.x[row], points.y[row], (other) => {
        if (runOf[other] !== run) others.push(other);
      });
      addPoint(sums, points, row, others, runOf, kernelNm);
    }
    return sums;
  });
  return likelihoodOf(all);
}

function addPoint(
  sums: RunSums,
  { x, y }: Localizations,
  row: number,
  others: number[],
  runOf: Uint8Array,
  kernelNm: number,
): void {
  const k = 1 / kernelNm ** 2;
  const weights = others.map((other) => Math.exp(-0.5 * k * ((x[row] - x[other]) ** 2 + (y[row] - y[other]) ** 2)));
  const density = FLOOR + sum(weights);
  const { gradient, scatter, curvature, partners } = sums;
  let [gx, gy] = [0, 0];
  for (let i = 0; i < others.length; i++) {
    const share = weights[i] / density;
    const u = k * (x[row] - x[others[i]]);
    const v = k * (y[row] - y[others[i]]);
    gx += share * u;
    gy += share * v;
    addOuter(curvature, u, v, -share);
    curvature[0] += share * k * CUT_VARIANCE;
    curvature[3] += share * k * CUT_VARIANCE;
    partners[runOf[others[i]]] += share * (2 * k * CUT_VARIANCE - u * u - v * v);
  }
  gradient[0] += gx;
  gradient[1] += gy;
  addOuter(scatter, gx, gy, 1);
  addOuter(curvature, gx, gy, 1);
  sums.sharpness += Math.log(density);
}

function addOuter(matrix: Matrix2, u: number, v: number, weight: number): void {
  matrix[0] += weight * u * u;
  matrix[1] += weight * u * v;
  matrix[2] += weight * u * v;
  matrix[3] += weight * v * v;
}

/**
 * The measure is no true likelihood, so its gradient is scaled by curvature over scatter (Godambe's sandwich). Along a
 * direction without structure, as that of parallel filaments, the curvature is near 0 and nothing is claimed.
 */
function likelihoodOf(all: RunSums[]): Alignment {
  const total = (of: (sums: RunSums) => Matrix2) =>
    [0, 1, 2, 3].map((i) => sum(all.map((sums) => of(sums)[i]))) as Matrix2;
  const scatter = total((sums) => sums.scatter);
  const scale = product(
    total((sums) => sums.curvature),
    inverse(scatter),
  );
  const excess = applied(
    inverse(scatter),
    [0, 1].map((i) => sum(all.map(({ gradient }) => gradient[i]))),
  );

  const size = 2 * all.length;
  const [pull, precision] = [new Float64Array(size), new Float64Array(size * size)];
  for (const [run, sums] of all.entries()) {
    // Moving all runs together changes nothing, so the pulls must cancel.
    const common = applied(sums.scatter, excess);
    pull.set(applied(scale, [sums.gradient[0] - common[0], sums.gradient[1] - common[1]]), 2 * run);
    const own = product(product(scale, sums.scatter), [scale[0], scale[2], scale[1], scale[3]]);
    // A spring to each run that it has points in common with. The other run adds the other half.
    for (const [other, share] of springShares(sums.partners, run).entries()) {
      for (const [i, entry] of own.entries()) {
        const stiffness = (entry * share) / 2;
        const at = (a: number, b: number) => (2 * a + (i >> 1)) * size + 2 * b + (i & 1);
        precision[at(run, run)] += stiffness;
        precision[at(other, other)] += stiffness;
        precision[at(run, other)] -= stiffness;
        precision[at(other, run)] -= stiffness;
      }
    }
  }
  return { sharpness: sum(all.map(({ sharpness }) => sharpness)), pull, precision };
}

/** A little goes to every other run, because a run that was tied to none would be pulled away without limit. */
function springShares(partners: Float64Array, run: number): Float64Array {
  const positive = partners.map((curvature) => Math.max(0, curvature));
  const least = (LOOSE_TIE * sum(positive) || 1) / partners.length;
  const weights = positive.map((weight, other) => (other === run ? 0 : weight + least));
  const total = sum(weights);
  return weights.map((weight) => weight / total || 0);
}

function product([a, b, c, d]: Matrix2, [e, f, g, h]: Matrix2): Matrix2 {
  return [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h];
}

function applied([a, b, c, d]: Matrix2, [x, y]: number[]): [number, number] {
  return [a * x + b * y, c * x + d * y];
}

/** Of a scatter, which is 0 when no point has a neighbour. */
function inverse([a, b, c, d]: Matrix2): Matrix2 {
  const ridge = 1e-9;
  const determinant = (a + ridge) * (d + ridge) - b * c;
  return [(d + ridge) / determinant, -b / determinant, -c / determinant, (a + ridge) / determinant];
}
