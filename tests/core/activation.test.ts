import fc from 'fast-check';
import { expect, test } from 'vitest';
import { activate, handlesOf, impliedRegulariser, softThreshold, withHandle } from '../../src/core/activation.ts';
import { linearExpansion } from '../oracles/unrolled.ts';
import { signedExpansion } from '../oracles/wavelets.ts';

const between = (min, max) => fc.double({ min, max, noNaN: true });
const curves = fc.record({
  threshold: between(0.1, 50),
  coefficients: fc.array(between(-2, 2), { minLength: 5, maxLength: 5 }),
});
const RUNS = { seed: 1, numRuns: 100 };

test('the drawn curve is the paper’s', () => {
  fc.assert(
    fc.property(curves, between(-100, 100), (curve, u) => {
      expect(activate(curve, u, false)).toBeCloseTo(linearExpansion(curve.coefficients, curve.threshold, u), 8);
      expect(activate(curve, u, true)).toBeCloseTo(signedExpansion(curve.coefficients, curve.threshold, u), 8);
    }),
    RUNS,
  );
});

test('a dragged handle lands where it is put, and the others stay', () => {
  fc.assert(
    fc.property(curves, fc.nat(4), between(-100, 100), (curve, handle, value) => {
      const dragged = withHandle(curve, handle, value);
      for (const [i, u] of handlesOf(curve).entries())
        expect(activate(dragged, u, true)).toBeCloseTo(i === handle ? value : activate(curve, u, true), 6);
    }),
    RUNS,
  );
});

test('the soft threshold implies ν|x|', () => {
  const { x, g, dip } = impliedRegulariser(softThreshold(3), 24, true);
  expect([dip, x.at(-1)]).toEqual([null, 21]);
  for (const [i, value] of g.entries()) expect(value).toBeCloseTo(3 * x[i], 6);
});

test.each([-0.35, -0.9])(
  'with c₂ = %f, an activation is the proximal operator of its penalty, but for its dip',
  (c) => {
    const curve = { threshold: 2, coefficients: [1, c, 0, 0, -0.65] };
    const { x, g } = impliedRegulariser(curve, 8, true);
    for (const u of [0.7, 2, 3.3, 6]) {
      const costs = x.map((place, i) => (place - u) ** 2 / 2 + g[i]);
      expect(x[costs.indexOf(Math.min(...costs))]).toBeCloseTo(Math.max(0, activate(curve, u, true)), 1);
    }
  },
);

test('the penalty ends where the activation turns down', () => {
  // u exp(−u² / 2τ²) peaks at τ.
  const { x, dip } = impliedRegulariser({ threshold: 2, coefficients: [0, 1, 0, 0, 0] }, 8, false);
  expect(dip).toEqual([expect.closeTo(2, 1), 8]);
  expect(x.at(-1)).toBeCloseTo(2 * Math.exp(-0.5), 3);
});
