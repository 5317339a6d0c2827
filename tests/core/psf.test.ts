import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { parsePsf } from '../../src/cli/psf-option.ts';
import { kernelOf, type Psf } from '../../src/core/psf.ts';
import { centred, flipped } from '../../src/core/psf-moves.ts';
import { PsfSchema } from '../../src/core/psf-schema.ts';
import { weightAt } from '../../src/core/psf-weights.ts';
import { moment } from './moments.ts';

const airy = (numericalAperture: number, wavelengthNm: number, pixelSizeNm: number): Psf => ({
  kind: 'airy',
  numericalAperture,
  wavelengthNm,
  pixelSizeNm,
});

test.each<Psf>([
  airy(1.4, 520, 65),
  airy(0.3, 600, 6500),
  airy(0.1, 600, 100),
  { kind: 'defocus', diameter: 1 },
  { kind: 'defocus', diameter: 8 },
  { kind: 'defocus', diameter: 255 },
  { kind: 'motion', length: 1, angle: 45 },
  { kind: 'motion', length: 12.5, angle: 200 },
  { kind: 'motion', length: 255, angle: 0.2 },
  { kind: 'shake', size: 3, seed: 0 },
  { kind: 'shake', size: 20, seed: 4 },
  { kind: 'shake', size: 255, seed: 9 },
])('%j sums to 1, shifts nothing and is within the size limit', (psf) => {
  const kernel = kernelOf(v.parse(PsfSchema, psf));
  expect(moment(kernel, () => 1)).toBeCloseTo(1, 12);
  expect(moment(kernel, (x) => x)).toBeCloseTo(0, 8);
  expect(moment(kernel, (_, y) => y)).toBeCloseTo(0, 8);
  expect(kernel.values.every((value) => value >= 0)).toBe(true);
  expect(Math.max(kernel.width, kernel.height)).toBeLessThanOrEqual(255);
});

describe('Airy', () => {
  test('is dark at 0.61 λ / NA, within which lies 83.8% of the light', () => {
    const kernel = kernelOf(airy(1, 500, 15.25));
    const profile = Array.from({ length: 28 }, (_, x) => weightAt(kernel, x, 0));
    expect(profile.indexOf(Math.min(...profile))).toBe(20);
    // The first bright ring has 1.75% of the peak, and the four rings that are kept 95.2% of the light.
    expect(profile[27] / profile[0]).toBeCloseTo(0.0175, 3);
    expect(moment(kernel, (x, y) => Number(Math.hypot(x, y) <= 20))).toBeCloseTo(0.838 / 0.952, 2);
  });

  test('is integrated over the pixel', () => {
    // scipy.integrate.dblquad of (2 j1(v) / v)² over the two pixels. Sampling their centres gives 0.1055.
    const kernel = kernelOf(airy(1.4, 520, 160));
    expect(weightAt(kernel, 1, 0) / weightAt(kernel, 0, 0)).toBeCloseTo(0.2025, 3);
  });
});

test('a disc has the area and the second moment of its diameter', () => {
  const kernel = kernelOf({ kind: 'defocus', diameter: 10.4 });
  expect([kernel.width, kernel.height]).toEqual([11, 11]);
  expect(1 / weightAt(kernel, 0, 0)).toBeCloseTo(Math.PI * 5.2 ** 2, 1);
  expect(moment(kernel, (x) => x * x)).toBeCloseTo(5.2 ** 2 / 4 + 1 / 12, 1);
});

describe('motion', () => {
  test('along an axis is a separable box', () => {
    const across = kernelOf({ kind: 'motion', length: 5, angle: 180 });
    expect(across).toMatchObject({ width: 5, height: 1, factors: { column: { length: 1 } } });
    for (const value of across.values) expect(value).toBeCloseTo(0.2, 12);
    const down = kernelOf({ kind: 'motion', length: 4, angle: 90 });
    expect(down.width).toBe(1);
    expect(Array.from(down.factors?.column ?? [], (value) => +value.toFixed(9))).toEqual(
      [1, 2, 2, 2, 1].map((n) => n / 8),
    );
  });

  test('has the moments of a bar, and rises to the right', () => {
    const kernel = kernelOf({ kind: 'motion', length: 21, angle: 30 });
    const [cos, sin] = [Math.sqrt(3) / 2, 0.5];
    expect(moment(kernel, (x, y) => (x * cos - y * sin) ** 2)).toBeCloseTo(21 ** 2 / 12 + 1 / 12, 1);
    expect(moment(kernel, (x, y) => (x * sin + y * cos) ** 2)).toBeCloseTo(1 / 6, 1);
    expect(kernel.factors).toBeNull();
  });
});

test('a shake is a thin, uneven trail that spans its size and follows its seed', () => {
  for (let seed = 0; seed < 20; seed++) {
    const kernel = kernelOf({ kind: 'shake', size: 27, seed });
    expect(kernel.values).toEqual(kernelOf({ kind: 'shake', size: 27, seed }).values);
    expect(kernel.values).not.toEqual(kernelOf({ kind: 'shake', size: 27, seed: seed + 1 }).values);
    expect(kernel.values.filter((value) => value > 0).length / 27 ** 2).toBeLessThan(0.4);
    expect(moment(kernel, (x, y) => Number(Math.max(Math.abs(x), Math.abs(y)) >= 12))).toBeGreaterThan(0);
  }
});

describe('moves', () => {
  const even: Psf = { kind: 'measured', width: 4, height: 2, values: [1, 2, 3, 4, 5, 6, 7, 8] };

  test.each([
    ['both', -1, -1],
    ['horizontal', -1, 1],
    ['vertical', 1, -1],
  ] as const)('a flip of %s mirrors about the origin', (flip, signX, signY) => {
    const psfs: Psf[] = [even, { kind: 'shake', size: 7, seed: 2 }, { kind: 'motion', length: 6, angle: -20 }];
    for (const psf of [...psfs, { kind: 'gaussian', sigma: 1, size: 4 } as const]) {
      const [before, after] = [kernelOf(psf), kernelOf(flipped(psf, flip))];
      for (let y = -4; y <= 4; y++) {
        for (let x = -4; x <= 4; x++)
          expect(weightAt(after, x, y)).toBeCloseTo(weightAt(before, signX * x, signY * y), 9);
      }
    }
  });

  test('a symmetric PSF keeps its kind', () => {
    const disc: Psf = { kind: 'defocus', diameter: 6 };
    expect(flipped(disc)).toBe(disc);
    expect(centred(disc)).toBe(disc);
  });

  test('centring keeps the values', () => {
    const values = [1, 2, 1, 0, 0, 0, 0, ...new Array(14).fill(0)];
    expect(centred({ kind: 'measured', width: 7, height: 3, values })).toEqual({
      kind: 'measured',
      width: 3,
      height: 1,
      values: [0.25, 0.5, 0.25],
    });
  });
});

describe('--psf', () => {
  test.each<[string, Psf]>([
    ['gaussian:1.5:7', { kind: 'gaussian', sigma: 1.5, size: 7 }],
    ['Airy:1.4:520:65', airy(1.4, 520, 65)],
    ['defocus:7.5', { kind: 'defocus', diameter: 7.5 }],
    ['motion:9', { kind: 'motion', length: 9, angle: 0 }],
    ['motion:9:-30', { kind: 'motion', length: 9, angle: -30 }],
    ['shake:19', { kind: 'shake', size: 19, seed: 1 }],
  ])('takes %s', async (text, psf) => {
    expect(await parsePsf(text)).toEqual(psf);
  });

  test.each([
    ['defocus:300', /defocus:300: expected defocus:DIAMETER, with a diameter from 1 to 255/],
    ['airy:1.4:520:0.065', /0.065 nm across, and the limit is 255/],
    ['airy:1.4:520', /expected airy:NA:WAVELENGTH_NM:PIXEL_NM/],
    ['motion:9:', /expected motion/],
    ['shake:9:1:1', /expected shake/],
  ])('refuses %s', async (text, message) => {
    await expect(parsePsf(text)).rejects.toThrow(message);
  });
});
