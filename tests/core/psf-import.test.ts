import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { kernelOf, type Psf } from '../../src/core/psf.ts';
import { importedPsf } from '../../src/core/psf-import.ts';
import { weightAt, weightsFrom } from '../../src/core/psf-weights.ts';
import { type Random, seededRandom } from '../../src/core/random.ts';
import type { Plane } from '../../src/core/stack.ts';
import { moment } from './moments.ts';

function plane(width: number, height: number, value: (x: number, y: number) => number): Plane {
  return { width, height, values: Float32Array.from(weightsFrom(width, height, value).values) };
}

const spot = (x: number, y: number, sigma: number): number => Math.exp(-(x * x + y * y) / (2 * sigma * sigma));
const cut = (psf: Psf, size: number, shift = 0): Plane =>
  plane(size, size, (x, y) => weightAt(kernelOf(psf), x - shift, y));
const airy = (pixelSizeNm: number): Psf => ({ kind: 'airy', numericalAperture: 1.4, wavelengthNm: 520, pixelSizeNm });

function expectUnchanged(exact: Plane): void {
  const { psf, notices } = importedPsf(exact, 'k');
  expect(notices[0], `${exact.width} × ${exact.height}`).toMatch(/normalised/);
  expect(psf).toEqual({ kind: 'measured', ...exact, values: Array.from(exact.values) });
}

describe('an exact kernel is unchanged', () => {
  const random = seededRandom(1);
  test.each<[string, Plane]>([
    ['a box', plane(9, 8, () => 1)],
    ['a box with half edges', plane(9, 9, (x, y) => (Math.abs(x) === 4 ? 0.5 : 1) * (Math.abs(y) === 4 ? 0.5 : 1))],
    ['a single pixel', plane(9, 9, (x, y) => Number(x === 2 && y === 0))],
    ['random values', plane(11, 9, () => random.uniform())],
    ['a slow tail', plane(21, 21, (x, y) => 1 / (1 + (x - 1.3) ** 2 + y * y))],
    ['a disc', cut({ kind: 'defocus', diameter: 11 }, 11)],
    ['a shake', cut({ kind: 'shake', size: 15, seed: 3 }, 13)],
  ])('%s', (_, exact) => expectUnchanged(exact));

  test('a Gaussian, however it is cut or rounded', () => {
    for (const size of [3, 7, 8, 9, 15, 16, 25]) {
      for (const sigma of [0.6, 1, 2, 3, 10, 40]) {
        expectUnchanged(plane(size, size, (x, y) => spot(x, y, sigma)));
        expectUnchanged(plane(size, size, (x, y) => spot(x - 1.2, y / 2, sigma)));
        expectUnchanged(plane(size, size, (x, y) => Math.round(255 * spot(x, y, sigma))));
      }
    }
  });

  test('an Airy pattern, however it is cut or rounded', () => {
    for (const size of [7, 8, 11, 14, 15, 21, 32]) {
      for (const pixel of [20, 40, 65, 100]) {
        const exact = cut(airy(pixel), size);
        expectUnchanged(exact);
        expectUnchanged({ ...exact, values: exact.values.map((value) => Math.round(value * 2e5)) });
      }
    }
    expectUnchanged(cut(airy(65), 13, 1));
  });

  const folder = process.env.RESOLVENT_DATA && join(process.env.RESOLVENT_DATA, 'deblur/kernels');
  test.skipIf(!folder)('measured camera shake', () => {
    for (const name of readdirSync(folder as string)) {
      const rows = readFileSync(join(folder as string, name), 'utf8')
        .trim()
        .split('\n');
      const values = Float32Array.from(rows.flatMap((row) => row.split(',').map(Number)));
      expectUnchanged({ width: values.length / rows.length, height: rows.length, values });
    }
  });
});

test('the sum and a shift are reported, and an oblong Gaussian is separable', () => {
  expect(
    importedPsf(
      plane(4, 3, () => 2),
      'box.txt',
    ).notices,
  ).toEqual(['box.txt: normalised to sum 1, from a sum of 24.']);
  const { psf, notices } = importedPsf(
    plane(21, 9, (x, y) => spot((x - 2) / 2, y, 1)),
    'k',
  );
  expect(notices[1]).toMatch(/centroid is 2.0 px right from the origin/);
  expect(kernelOf(psf).factors).not.toBeNull();
});

test.each([
  [0, /k.tif: the PSF sums to 0/],
  [Number.NaN, /k.tif: the PSF holds a value that is not finite/],
])('a PSF of %d is refused by name', (value, message) => {
  expect(() =>
    importedPsf(
      plane(9, 9, () => value),
      'k.tif',
    ),
  ).toThrow(message);
});

test.each<[string, (signal: number, random: Random) => number]>([
  ['an offset alone', (signal) => signal + 100],
  ['an offset and shot noise', (signal, random) => random.poisson(signal + 20) + 100],
  ['a few photons of background', (signal, random) => random.poisson(signal + 3)],
  ['noise about zero', (signal, random) => signal + 5 * random.normal()],
  ['noise clipped at zero', (signal, random) => Math.max(0, signal + 5 * random.normal())],
])('a bead with %s is cleaned and centred', (_, camera) => {
  for (const [size, dx, dy] of [
    [21, 0, 0],
    [32, 3.4, -2.5],
    [64, -0.5, -0.5],
  ]) {
    const random = seededRandom(size);
    const bead = plane(size, size, (x, y) => camera(2000 * spot(x - dx, y - dy, 1.8), random));
    const { psf, notices } = importedPsf(bead, 'bead.tif');
    const [kernel, truth] = [kernelOf(psf), kernelOf({ kind: 'gaussian', sigma: 1.8, size: 31 })];
    expect(notices[0]).toMatch(/removed a background/);
    expect(notices.some((notice) => notice.includes('centred the spot'))).toBe(dx !== 0);
    expect(kernel.width).toBeLessThanOrEqual(27);
    expect(
      Math.hypot(
        moment(kernel, (x) => x),
        moment(kernel, (_, y) => y),
      ),
    ).toBeLessThan(0.1);
    expect(Math.sqrt(moment(kernel, (x) => x * x))).toBeCloseTo(1.8, 1);
    const misplaced = weightsFrom(31, 31, (x, y) => Math.abs(weightAt(kernel, x, y) - weightAt(truth, x, y)));
    expect(misplaced.values.reduce((a, b) => a + b) / 2).toBeLessThan(0.03);
  }
});

test('a hot pixel is not part of the bead', () => {
  const random = seededRandom(5);
  const bead = plane(41, 41, (x, y) => random.poisson(100 + 2000 * spot(x, y, 1.5) + (x === 15 && y === 9 ? 900 : 0)));
  expect(kernelOf(importedPsf(bead, 'k').psf).width).toBeLessThanOrEqual(15);
});
