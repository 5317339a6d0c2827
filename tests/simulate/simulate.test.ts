import { expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { dot, mean, sum } from '../../src/core/statistics.ts';
import { addNoise, addSources, addSpots, emptyPlane } from '../../src/simulate/camera.ts';
import { PAPER_SPIKES, STORM_MOVIE, simulateFrame, simulatePairs } from '../../src/simulate/movies.ts';

test('a spot and its truth keep the brightness and the position of the emitter', () => {
  const emitters = [{ x: 9.3, y: 7.8, brightness: 500 }];
  for (const add of [addSources, addSpots]) {
    const plane = emptyPlane(21, 17);
    add(plane, emitters, { kind: 'gaussian', sigma: 1.4 });
    expect(sum(plane.values)).toBeCloseTo(500, 2);
    expect(sum(plane.values.map((value, i) => value * (i % 21))) / 500).toBeCloseTo(9.3, 3);
    expect(sum(plane.values.map((value, i) => value * Math.floor(i / 21))) / 500).toBeCloseTo(7.8, 3);
  }
});

test('a measured PSF is applied by true convolution, with its origin at floor(size / 2)', () => {
  const plane = emptyPlane(4, 3);
  addSpots(plane, [{ x: 2, y: 1, brightness: 10 }], { kind: 'measured', width: 2, height: 2, values: [1, 2, 3, 4] });
  expect(Array.from(plane.values)).toEqual([0, 1, 2, 0, 0, 3, 4, 0, 0, 0, 0, 0]);
});

test.each([0, 6, 400])('noise on a signal of %i has variance sigma² + gain · signal', (signal) => {
  const plane = emptyPlane(300, 300);
  plane.values.fill(signal);
  addNoise(plane, { sigma: 3, gain: 2 }, seededRandom(signal));
  const errors = plane.values.map((value) => value - signal);
  const variance = 9 + 2 * signal;
  expect(Math.abs(mean(errors))).toBeLessThan(Math.sqrt(variance) / 75);
  expect(dot(errors, errors) / errors.length / variance).toBeCloseTo(1, 1);
});

test("the paper's images hold their count of spikes, from 100 to 255 high", () => {
  const spikes = simulateFrame(PAPER_SPIKES, 3).truth.values.filter(Boolean);
  expect(spikes.length).toBe(25);
  expect(spikes.every((height) => height >= 100 && height <= 255)).toBe(true);
});

test('a frame depends on its seed and number alone, and molecules stay lit for a few frames', () => {
  const spec = { ...STORM_MOVIE, count: 12 };
  const truthAt = (frame, seed = 1) => simulateFrame({ ...spec, seed }, frame).truth.values;
  const alike = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  expect(simulatePairs(spec, 5, 3).truth.subarray(2 * 96 * 96)).toEqual(truthAt(7));
  expect(alike(truthAt(7), truthAt(8))).toBeGreaterThan(0.35);
  expect(alike(truthAt(7), truthAt(20))).toBeLessThan(0.2);
  expect(alike(truthAt(7), truthAt(7, 2))).toBeLessThan(0.2);
});
