import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withoutBackground } from '../../src/calibrate/background.ts';
import { kernelNorm, kernelOf, psfWidth } from '../../src/core/psf.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { mean } from '../../src/core/statistics.ts';
import { Dataset } from '../../src/engine/dataset.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { PAPER_SPIKES, STORM_MOVIE, simulatedSource, simulateFrame } from '../../src/simulate/movies.ts';

const gaussian = (sigma) => ({ kind: 'gaussian', sigma });
const storm = (changes) => ({ ...STORM_MOVIE, frames: 40, seed: 5, ...changes });
const problemOf = (source, settings = {}) => new Dataset(source).problem({ ...DEFAULT_SETTINGS, ...settings });
const simulated = (spec, settings?) => problemOf(simulatedSource('movie', spec, 'observed'), settings);
const expectWithin = (value, truth, share) =>
  expect(Math.abs(value / truth - 1), `${value} for ${truth}`).toBeLessThan(share);

function altered(spec, alter) {
  const source = simulatedSource('movie', spec, 'observed');
  return { ...source, read: async (...range) => (await source.read(...range)).map(alter) };
}

describe('a STORM movie', () => {
  test.each([
    [0.8, 60],
    [1.3, 4],
    [1.3, 110],
    [1.3, 500],
    [2.6, 30],
  ])('with σ %f and %i molecules a frame gives its PSF, noise and background', async (sigma, count) => {
    const { scene, background } = (await simulated(storm({ psf: gaussian(sigma), count }))).calibration;
    expectWithin(psfWidth(scene.psf), sigma, 0.06);
    // A haze of about 57 counts at gain 2, and read noise of 3.
    expectWithin(scene.noise.sigma, 11.1, 0.08);
    expect(Math.abs(background - 157)).toBeLessThan(5);
    expectWithin(scene.sources.brightness, 3000, 0.4);
    expect(scene.sources.onGrid).toBe(false);
  });

  test('loses an uneven haze that bleaches, in every corner and at both ends', async () => {
    const spec = storm({ count: 30 });
    const { background, calibration } = await simulated(spec);
    expectWithin(calibration.scene.noise.gain, 2, 0.2);
    for (const frame of [0, 39]) {
      const { values } = withoutBackground(background, simulateFrame({ ...spec, count: 0 }, frame).observed);
      for (const corner of [0, 64, 32 * 96 + 32, 64 * 96, 64 * 96 + 64]) {
        const square = Array.from({ length: 1024 }, (_, i) => values[corner + (i >> 5) * 96 + (i & 31)]);
        expect(Math.abs(mean(square))).toBeLessThan(4);
      }
    }
  });

  test('gives the same scene in other units', async () => {
    const spec = storm({});
    const counts = (await simulated(spec)).calibration;
    const scaled = (await problemOf(altered(spec, (value) => value * 1e-6 - 1e-3))).calibration;
    expectWithin(psfWidth(scaled.scene.psf), psfWidth(counts.scene.psf), 0.01);
    expectWithin(scaled.scene.noise.sigma, counts.scene.noise.sigma * 1e-6, 0.01);
    expectWithin(scaled.background, counts.background * 1e-6 - 1e-3, 0.001);
  });

  test('is not misled by hot, dead or NaN pixels', async () => {
    const faulty = (value, i) => [4000, 0, Number.NaN][i % 3072] ?? value;
    const { scene, background, notices } = (await problemOf(altered(storm({}), faulty))).calibration;
    expectWithin(psfWidth(scene.psf), 1.3, 0.06);
    expectWithin(scene.noise.sigma, 11.1, 0.08);
    expect(Math.abs(background - 157)).toBeLessThan(5);
    expect(notices.join()).toMatch(/NaN/);
  });
});

test.each([1, 12])('%i frames of spikes on pixel centres are recognised as such', async (frames) => {
  const { scene, background, lambda } = (await simulated({ ...PAPER_SPIKES, psf: gaussian(1.2), noise: 2, frames }))
    .calibration;
  expect(scene.sources.onGrid).toBe(true);
  expect(scene.noise.gain).toBe(0);
  expectWithin(scene.noise.sigma, 2, 0.05);
  expectWithin(psfWidth(scene.psf), 1.2, 0.05);
  expectWithin(scene.sources.brightness, 177, 0.15);
  expect(Math.abs(background)).toBeLessThan(0.2);
  expectWithin(lambda, 2.2 * 2 * kernelNorm(kernelOf(gaussian(1.2))), 0.1);
});

test('a flat background gets a flat map', async () => {
  const { background } = await simulated({ ...PAPER_SPIKES, frames: 2 });
  expect(new Set(background.map).size).toBe(1);
});

test('noise alone gives an assumed PSF, and says so', async () => {
  const { origins, notices } = (await simulated({ ...PAPER_SPIKES, count: 0, frames: 4 })).calibration;
  expect(origins.psf).toMatch(/assumed/);
  expect(notices.join()).toMatch(/No point sources/);
});

test.each([
  ['blank', altered(storm({ frames: 2 }), () => 7)],
  ['all NaN', altered(storm({ frames: 2 }), () => Number.NaN)],
  ['free of noise', simulatedSource('movie', { ...PAPER_SPIKES, noise: 0, frames: 2 }, 'observed')],
  ['one pixel', simulatedSource('movie', storm({ width: 1, height: 1 }), 'observed')],
  ['one row', simulatedSource('movie', storm({ width: 200, height: 1 }), 'observed')],
])('a stack that is %s still gets usable values', async (_, source) => {
  const { calibration, background } = await problemOf(source);
  const { noise, sources } = calibration.scene;
  for (const value of [noise.sigma, sources.brightness, sources.density, calibration.lambda]) {
    expect(value).toBeGreaterThan(0);
    expect(value).toBeLessThan(Number.POSITIVE_INFINITY);
  }
  expect(background.map.every(Number.isFinite)).toBe(true);
});

test('a continuous image is recognised, and a dense movie is not taken for one', async () => {
  const waves = (value, i) => value + 300 * (2 + Math.sin((i % 96) / 3) + Math.sin(Math.floor(i / 96) / 4));
  expect((await problemOf(altered(storm({ count: 0, frames: 3 }), waves))).kind).toBe('image');
  expect((await simulated(storm({ count: 900 }))).kind).toBe('spikes');
});

test('given values replace the estimates, and λ follows them', async () => {
  const { calibration, background } = await simulated(storm({ frames: 4 }), {
    psf: gaussian(2),
    noise: 30,
    background: 120,
  });
  expect(calibration.scene).toMatchObject({ psf: gaussian(2), noise: { sigma: 30 } });
  expect(calibration.origins).toMatchObject({ psf: 'given', noise: 'given', background: 'given' });
  expectWithin(calibration.lambda, (2.2 * 30) / (2 * Math.sqrt(Math.PI) * 2), 0.01);
  expect([...new Set(background.map)]).toEqual([120]);
});

describe.skipIf(!process.env.RESOLVENT_DATA)('public movies (needs RESOLVENT_DATA)', () => {
  // The published σ, widened by the pixel's own 1/12, and the published camera.
  test.each([
    ['nairr-sparse', 1.126, 28.3, 1000],
    ['nairr-dense', 1.126, 28.3, 1000],
    ['deepstorm-tubes-hd', 1.133, 12.6, 140],
  ])('%s agrees with what its makers state', async (name, sigma, noise, level) => {
    const file = new File([readFileSync(`${process.env.RESOLVENT_DATA}/localization/${name}/stack.tif`)], 'stack.tif');
    const { scene, background } = (await problemOf(await openStack([file]))).calibration;
    expectWithin(psfWidth(scene.psf), sigma, 0.03);
    expectWithin(scene.noise.sigma, noise, 0.1);
    expect(Math.abs(background - level)).toBeLessThan(noise);
  });
});
