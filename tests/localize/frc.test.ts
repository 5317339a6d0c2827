import { expect, test } from 'vitest';
import { allocateLocalizations } from '../../src/core/localizations.ts';
import { seededRandom } from '../../src/core/random.ts';
import { fourierRingCorrelation } from '../../src/localize/frc.ts';

const MOLECULES = 4000;
const FIELD = { width: 64, height: 50, frames: 2 * MOLECULES, pixelSizeNm: 100 };

/** One row a frame. Evenly scattered molecules are each seen twice, with an error of `sigma`. */
function seenTwice(sigma, moleculeIn) {
  const table = allocateLocalizations(FIELD.frames);
  const random = seededRandom(1);
  table.uncertainty.fill(sigma);
  for (let frame = 0; frame < FIELD.frames; frame++) {
    const molecule = seededRandom(2, moleculeIn(frame));
    table.frame[frame] = frame;
    table.x[frame] = molecule.uniform(0, 6400) + sigma * random.normal();
    table.y[frame] = molecule.uniform(0, 5000) + sigma * random.normal();
  }
  return table;
}

test.each([12, 25])('an error of %d nm gives the curve exp(−4π²σ²q²), and its crossing of 1/7', (sigma) => {
  const { resolutionNm, curve } = fourierRingCorrelation(
    seenTwice(sigma, (frame) => frame % MOLECULES),
    FIELD,
  );
  expect(Math.abs(resolutionNm / ((2 * Math.PI * sigma) / Math.sqrt(Math.log(7))) - 1)).toBeLessThan(0.07);
  const ring = curve.frequency.findIndex((q) => 2 * Math.PI * sigma * q >= 1);
  expect(curve.smoothed[ring]).toBeCloseTo(Math.exp(-1), 1);
});

test('repeats in consecutive frames are not taken for structure', () => {
  const table = seenTwice(15, (frame) => frame >> 1);
  expect(fourierRingCorrelation(table, FIELD, FIELD.frames).resolutionNm).toBeLessThan(80);
  expect(fourierRingCorrelation(table, FIELD).message).toContain('no structure in common');
});

test('it is not told from too few rows or frames, or from identical halves', () => {
  const identical = seenTwice(0, (frame) => frame % MOLECULES);
  identical.uncertainty.fill(20);
  expect(fourierRingCorrelation(identical, FIELD).message).toContain('still agree at 20 nm');
  expect(fourierRingCorrelation(allocateLocalizations(0), FIELD).message).toContain('at least 200');
  const brief = seenTwice(12, (frame) => frame % MOLECULES);
  brief.frame = brief.frame.map((frame) => 500 + frame / 100);
  expect(fourierRingCorrelation(brief, FIELD).message).toContain('over 100 frames or more');
});
