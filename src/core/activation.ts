// The activations as curves to draw and to edit. The solver's own are in shaders/unrolled.
import * as v from 'valibot';
import { LET_TERMS } from './model.ts';
import { finite, nonNegative } from './schemas.ts';
import type { Range } from './view.ts';

export interface Curve {
  /** ν for the soft threshold, τ for the LET; in the units of the data. */
  threshold: number;
  /** The LET's c₁ to c₅. The soft threshold has none. */
  coefficients: number[];
}

export const CurveSchema = v.pipe(
  v.strictObject({ threshold: nonNegative, coefficients: v.array(finite) }),
  v.check(
    ({ threshold, coefficients: { length } }) => length === 0 || (length === LET_TERMS && threshold > 0),
    `A learned activation has ${LET_TERMS} coefficients and a positive width`,
  ),
) satisfies v.GenericSchema<unknown, Curve>;

/** Where a LET is held for editing, in multiples of τ. In q = exp(−u² / 2τ²) they are spread evenly enough. */
const HANDLES = [0.3, 0.75, 1.25, 1.9, 3.2];

export function softThreshold(threshold: number): Curve {
  return { threshold, coefficients: [] };
}

export function isLet({ coefficients }: Curve): boolean {
  return coefficients.length > 0;
}

/** Unless it is `signed`, as for wavelet details, ψ is zero for u ≤ 0 and never negative. */
export function activate(curve: Curve, u: number, signed: boolean): number {
  if (!signed && u <= 0) return 0;
  if (!isLet(curve)) return Math.sign(u) * Math.max(0, Math.abs(u) - curve.threshold);
  const gain = gainAt(curve, u);
  return u * (signed ? gain : Math.max(0, gain));
}

/** DRNN's unit (its equation 2). For t < 0 it is the soft threshold at −t. */
export function dualPathway(x: number, t: number): number {
  return Math.max(0, x + t) - Math.max(0, t - x);
}

/** The inputs at which a LET can be dragged. */
export function handlesOf({ threshold }: Curve): number[] {
  return HANDLES.map((place) => place * threshold);
}

/** The LET that gives `value` at one handle and is as before at the others. ψ(u) / u is a polynomial in q. */
export function withHandle(curve: Curve, handle: number, value: number): Curve {
  const u = handlesOf(curve)[handle];
  const nodes = HANDLES.map((place) => Math.exp((-place * place) / 2));
  // Lagrange's polynomial for this node, times the change.
  let change = [value / u - gainAt(curve, u)];
  for (const node of nodes.filter((_, i) => i !== handle))
    change = [...change, 0].map((c, k, all) => ((all[k - 1] ?? 0) - node * c) / (nodes[handle] - node));
  return { ...curve, coefficients: curve.coefficients.map((c, k) => c + change[k]) };
}

/**
 * The penalty g whose proximal operator is ψ, for inputs from 0 to `reach`: g′(ψ(u)) = u − ψ(u). Only a monotone ψ has
 * one, so where ψ is below an earlier value it is taken as flat. `dip` spans those inputs.
 */
export function impliedRegulariser(
  curve: Curve,
  reach: number,
  signed: boolean,
): { x: number[]; g: number[]; dip: Range | null } {
  const samples = 800;
  const [x, g] = [[0], [0]];
  const dipping: number[] = [];
  for (let i = 1; i <= samples; i++) {
    const u = (i * reach) / samples;
    const [before, after] = [x[x.length - 1], activate(curve, u, signed)];
    if (after < before) dipping.push(u - reach / samples, u);
    if (after <= before) continue;
    x.push(after);
    g.push(g[g.length - 1] + (u - (reach / samples + before + after) / 2) * (after - before));
  }
  return { x, g, dip: dipping.length > 0 ? [dipping[0], dipping[dipping.length - 1]] : null };
}

function gainAt({ threshold, coefficients }: Curve, u: number): number {
  const q = Math.exp(-((u / threshold) ** 2) / 2);
  return coefficients.reduceRight((total, c) => c + q * total, 0);
}
