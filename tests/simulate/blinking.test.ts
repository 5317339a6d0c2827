import { expect, test } from 'vitest';
import { framesOf } from '../../src/core/localizations.ts';
import { gaussianPainter } from '../../src/core/normal.ts';
import { fillNormals } from '../../src/core/random.ts';
import { mean, median, robustDeviation, sum } from '../../src/core/statistics.ts';
import { airyPainter } from '../../src/simulate/blinking/airy-spot.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS, CAMERAS } from '../../src/simulate/blinking/spec.ts';

const { dense, gentle } = BLINKING_PRESETS;
const framesFrom = (spec, first = 0, count = spec.frames) => blinkingMovie(spec).source.read({}, first, count);
const variance = (values) => mean(Float64Array.from(values, (value) => value ** 2)) - mean(values) ** 2;

test('normals in bulk have the right spread and tails', () => {
  const values = fillNormals(new Float32Array(1e6), 1);
  expect(mean(values)).toBeCloseTo(0, 2);
  expect(variance(values)).toBeCloseTo(1, 2);
  for (const [z, expected] of [
    [1, 317_311],
    [2.5, 12_419],
    [3.7, 216],
  ]) {
    expect(Math.abs(values.filter((value) => Math.abs(value) > z).length - expected)).toBeLessThan(4 * expected ** 0.5);
  }
});

test('spots are integrated over pixels', () => {
  const [bell, airy] = [new Float32Array(41 * 37), new Float32Array(41 * 37)];
  gaussianPainter(bell, 41, 37)(20.5, 18.5, 0.5, 1);
  expect(bell[18 * 41 + 20]).toBeCloseTo(0.6827 ** 2, 3);

  airyPainter(airy, 41, 37)(20.3, 18.9, 1.2, 1);
  // J₁ by its power series. The fourth dark ring holds 95.2% of the light.
  const jinc = (v) => {
    let total = 0;
    for (let k = 0, term = 1; k < 30; k++, term *= (-v * v) / (4 * k * (k + 1))) total += term;
    return total;
  };
  const k = (2 * Math.PI * 0.21) / 1.2;
  for (const [x, y] of [
    [20, 18],
    [21, 19],
    [18, 18],
    [20, 23],
  ]) {
    const radii = Array.from({ length: 400 }, (_, i) =>
      Math.hypot(x + ((i % 20) + 0.5) / 20 - 20.3, y + (Math.floor(i / 20) + 0.5) / 20 - 18.9),
    );
    const expected = (mean(radii.map((r) => jinc(k * r) ** 2)) * k * k) / (4 * Math.PI * 0.9523);
    expect(airy[y * 41 + x] / expected).toBeCloseTo(1, 2);
  }
  expect(sum(airy)).toBeCloseTo(1, 5);
});

test('a frame is the same by itself as in a run, and differs by seed', async () => {
  const spec = { ...dense, width: 30, height: 20, count: 10, driftNm: 100 };
  const alone = await framesFrom(spec, 7, 1);
  expect((await framesFrom(spec, 0, 8)).subarray(7 * 600)).toEqual(alone);
  expect(await framesFrom({ ...spec, seed: 2 }, 7, 1)).not.toEqual(alone);
});

test.each(['airy', 'gaussian'])('%s spots lie where the truth says, drift included', async (spot) => {
  const spec = { ...gentle, spot, width: 60, height: 50, count: 1, haze: 0, photons: 2e5, driftNm: 300, frames: 60 };
  const movie = blinkingMovie({ ...spec, camera: { ...CAMERAS.ideal, offset: 0, readNoise: 0 } });
  const truth = movie.truth();
  const lone = [...framesOf(truth)].filter(
    ({ start, end }) => end === start + 1 && Math.hypot(truth.x[start] - 3000, truth.y[start] - 2500) < 1500,
  );
  expect(lone.length).toBeGreaterThan(1);
  for (const { frame, start } of lone) {
    const counts = Array.from(await movie.source.read({}, frame, 1));
    const centroid = (place) => (100 * sum(counts.map((value, i) => value * (place(i) + 0.5)))) / sum(counts);
    expect(sum(counts) / truth.intensity[start]).toBeCloseTo(1, 1);
    expect(Math.abs(centroid((i) => i % 60) - truth.x[start])).toBeLessThan(2);
    expect(Math.abs(centroid((i) => Math.floor(i / 60)) - truth.y[start])).toBeLessThan(2);
  }
  const reach = Array.from(movie.drift.x, (x, frame) => Math.hypot(x, movie.drift.y[frame]));
  expect(reach[0]).toBe(0);
  expect(Math.max(...reach)).toBeCloseTo(300, 2);
});

test.each([
  ['ideal', 50, 1],
  ['emccd', 50, 2],
  ['emccd', 3, 2],
])('an %s camera at %d photons has %d times the shot noise variance', async (kind, haze, excess) => {
  const camera = { kind, offset: 200, gain: 5, readNoise: 6, hotPixels: 0 };
  const counts = await framesFrom({ ...gentle, count: 0, frames: 30, haze, camera });
  expect((mean(counts) - 200) / (5 * haze)).toBeCloseTo(1, 2);
  expect(Math.abs(variance(counts) / (excess * 25 * haze + 36) - 1)).toBeLessThan(0.02);
});

test('sCMOS pixels keep their own offset and noise, and some glow', async () => {
  const camera = { ...CAMERAS.scmos, hotPixels: 0.01 };
  const counts = await framesFrom({ ...gentle, width: 20, height: 20, count: 0, frames: 400, haze: 0, camera });
  const pixels = Array.from({ length: 400 }, (_, i) => Array.from({ length: 400 }, (_, t) => counts[t * 400 + i]));
  expect(pixels.filter((pixel) => mean(pixel) > 150)).toHaveLength(4);
  expect(robustDeviation(pixels.map(mean))).toBeCloseTo(2.1, 0);
  expect(robustDeviation(pixels.map((pixel) => Math.log(variance(pixel)) / 2))).toBeCloseTo(0.35, 1);
});

test('the haze is uneven and bleaches, and an empty movie has no truth', async () => {
  const spec = { ...BLINKING_PRESETS.empty, haze: 5000, camera: { ...CAMERAS.ideal, offset: 0 } };
  const [first, last] = [await framesFrom(spec, 0, 1), await framesFrom(spec, 499, 1)];
  expect([mean(first), mean(last)].map((level) => Math.round(level / 10))).toEqual([500, 300]);
  expect(Math.max(...first) / Math.min(...first)).toBeGreaterThan(2);
  expect(blinkingMovie(spec).truth().count).toBe(0);
});

test('molecules stay lit, for part of the first and last frame, and come back', () => {
  const truth = blinkingMovie({ ...dense, count: 30, frames: 1500 }).truth();
  expect(Math.abs(truth.count / 1500 / 30 - 1)).toBeLessThan(0.05);
  const open = new Map();
  const blinks = [];
  for (let row = 0; row < truth.count; row++) {
    const key = `${truth.x[row]} ${truth.y[row]}`;
    if (open.get(key)?.last !== truth.frame[row] - 1) blinks.push(open.set(key, { photons: [] }).get(key));
    open.get(key).last = truth.frame[row];
    open.get(key).photons.push(truth.intensity[row]);
  }
  expect(truth.count / blinks.length).toBeCloseTo(3, 0);
  expect(blinks.length / open.size).toBeCloseTo(3, 0);
  const long = blinks.map(({ photons }) => photons).filter(({ length }) => length > 2);
  expect(median(long.map((photons) => photons[1])) / 3000).toBeCloseTo(1, 1);
  expect(robustDeviation(long.map((photons) => Math.log(photons[1])))).toBeCloseTo(0.4, 1);
  expect(median(long.map((photons) => photons[0] / photons[1]))).toBeLessThan(0.7);
});
