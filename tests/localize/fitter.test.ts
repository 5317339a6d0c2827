import { expect, test } from 'vitest';
import { cholesky, solveCholesky } from '../../src/core/cholesky.ts';
import { seededRandom } from '../../src/core/random.ts';
import { createFitter } from '../../src/localize/fitter.ts';
import { IDEAL_SHAPE } from '../../src/localize/spot-model.ts';
import { createFrameLoader } from '../../src/operators/frames.ts';
import { addSpots } from '../../src/simulate/camera.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
const [SIDE, WIDTH, BACKGROUND, PHOTONS] = [21, 1.15, 30, 2000];
const core = { mean: Math.log(PHOTONS), deviation: 0.3 };
/** Pure shot noise, in photons. */
const model = {
  noise: { sigma: Math.sqrt(BACKGROUND), gain: 1 },
  level: BACKGROUND,
  saturation: null,
  stretch: { mean: [0.1, -0.15], deviation: 0.05 },
  profile: { kurtosis: -0.05, halo: IDEAL_SHAPE.profile.halo.map((_, knot) => (knot < 4 ? 0.015 : 0)) },
  width: { mean: Math.log(WIDTH), deviation: 0.05 },
  brightness: [
    { ...core, share: 0.5 },
    { ...core, share: 0.5 },
  ],
  density: 0.01,
};

/** Each emitter is log brightness, log width, x and y. */
function expectedCounts(unknowns, [shift, a, b] = [0, ...model.stretch.mean]) {
  const { kurtosis, halo } = model.profile;
  return Float64Array.from({ length: SIDE * SIDE }, (_, i) => {
    let total = BACKGROUND + shift;
    for (let k = 0; k < unknowns.length; k += 4) {
      const [logBrightness, logWidth, x, y] = unknowns.slice(k, k + 4);
      const [variance, dx, dy] = [Math.exp(2 * logWidth), (i % SIDE) - x, Math.floor(i / SIDE) - y];
      const s = (Math.hypot(1, a, b) * (dx * dx + dy * dy) - a * (dx * dx - dy * dy) - 2 * b * dx * dy) / variance;
      const rings = halo.reduce(
        (sum, value, knot) => sum + value * Math.max(0, 1 - Math.abs(2 * Math.sqrt(s) - 6 - knot)),
        0,
      );
      const height = Math.exp(-s / 2) * (1 + kurtosis * (1 - 2 * s + (s * s) / 2)) + rings;
      total += (Math.exp(logBrightness) * height) / (2 * Math.PI * variance);
    }
    return total;
  });
}

function frameOf(places, seed) {
  const random = seededRandom(seed);
  return Float32Array.from(expectedCounts(places.flatMap((place) => [core.mean, model.width.mean, ...place])), (mean) =>
    random.poisson(mean),
  );
}

async function fitted(frames, beliefs = model) {
  const { arena, job } = host;
  const grid = { width: SIDE, height: SIDE, margin: 2, frames: frames.length };
  const loader = createFrameLoader(arena, grid, 'float32');
  loader.setMap(new Float32Array(SIDE * SIDE).fill(BACKGROUND));
  await loader.load(
    job,
    Float32Array.from(frames.flatMap((frame) => [...frame])),
    Float32Array.from(frames.flatMap(() => [0, 1])),
  );
  const fitter = createFitter(arena, grid, loader, { width: WIDTH, joint: true });
  fitter.setModel(beliefs);
  await fitter.begin(job);
  await fitter.settle(job);
  await fitter.lookAgain(job);
  await fitter.settle(job);
  return fitter.spots(job);
}

/** The Poisson posterior's Newton step and covariance in float64, by finite differences. The shift and the stretch are last. */
function oracle(frame, spots) {
  const own = spots.flatMap(({ brightness, width, x, y }) => [Math.log(brightness), Math.log(width), x, y]);
  const unknowns = [...own, spots[0].background - BACKGROUND, ...spots[0].stretch];
  const n = unknowns.length;
  const inWindow = (place, axis) =>
    place >= Math.round(Math.min(...spots.map((spot) => spot[axis])) - 2.7 * WIDTH) &&
    place <= Math.round(Math.max(...spots.map((spot) => spot[axis])) + 2.7 * WIDTH);
  const seen = (values) => values.filter((_, i) => inWindow(i % SIDE, 'x') && inWindow(Math.floor(i / SIDE), 'y'));
  const countsAt = (point) => seen(expectedCounts(point.slice(0, -3), point.slice(-3)));
  const [counts, expected] = [seen(frame), countsAt(unknowns)];
  const slopes = unknowns.map((_, j) =>
    countsAt(unknowns.map((value, i) => value + (i === j ? 1e-6 : 0))).map((value, i) => (value - expected[i]) / 1e-6),
  );
  const priors = [
    ...own.map((_, j) => [core, model.width][j % 4]),
    { mean: 0, deviation: 0.25 * model.noise.sigma },
    ...model.stretch.mean.map((mean) => ({ mean, deviation: model.stretch.deviation })),
  ];
  const precision = (j) => (priors[j] ? priors[j].deviation ** -2 : 0);
  const gradient = slopes.map((slope, j) =>
    slope.reduce(
      (sum, value, i) => sum + value * (1 - counts[i] / expected[i]),
      precision(j) * (unknowns[j] - (priors[j]?.mean ?? 0)),
    ),
  );
  const fisher = Float64Array.from({ length: n * n }, (_, at) => {
    const [r, c] = [Math.floor(at / n), at % n];
    return slopes[r].reduce((sum, value, i) => sum + (value * slopes[c][i]) / expected[i], r === c ? precision(r) : 0);
  });
  const factor = cholesky(fisher, n);
  const variances = unknowns.map(
    (_, j) =>
      solveCholesky(
        factor,
        unknowns.map((_, i) => Number(i === j)),
      )[j],
  );
  return { step: solveCholesky(factor, gradient), variances };
}

test.each([
  ['one emitter', [[10.3, 9.6]]],
  [
    'two that make one peak',
    [
      [9.6, 10.2],
      [10.9, 11.1],
    ],
  ],
  [
    'three close together',
    [
      [8, 8.2],
      [9.7, 9.6],
      [10.4, 7.5],
    ],
  ],
])('%s: found, at the maximum of the posterior, with its uncertainty', async (_, places) => {
  const frame = frameOf(places, 1);
  const spots = (await fitted([frame])).sort((a, b) => a.x - b.x);
  expect(spots).toHaveLength(places.length);
  const { step, variances } = oracle(frame, spots);
  for (const [k, { x, y, variances: own }] of spots.entries()) {
    const place = (variances[4 * k + 2] + variances[4 * k + 3]) / 2;
    expect(Math.hypot(x - places[k][0], y - places[k][1])).toBeLessThan(3.5 * Math.sqrt(place));
    expect(Math.abs(own.place / place - 1)).toBeLessThan(0.06);
    expect(Math.abs(own.brightness / variances[4 * k] - 1)).toBeLessThan(0.1);
    for (const axis of [2, 3]) expect(Math.abs(step[4 * k + axis])).toBeLessThan(0.3 * Math.sqrt(place));
  }
});

test("a lone Gaussian's uncertainty is Mortensen's, for maximum likelihood", async () => {
  const frame = new Float32Array(SIDE * SIDE).fill(BACKGROUND);
  addSpots({ width: SIDE, height: SIDE, values: frame }, [{ x: 10.3, y: 9.6, brightness: PHOTONS }], {
    kind: 'gaussian',
    sigma: WIDTH,
  });
  const [{ variances }] = await fitted([frame], { ...model, ...IDEAL_SHAPE });
  const tau = (2 * Math.PI * WIDTH ** 2 * BACKGROUND) / PHOTONS;
  let integral = 0;
  for (let t = 5e-6; t < 1; t += 1e-5) integral += (1e-5 * Math.log(t)) / (1 + t / tau);
  expect(variances.place / (WIDTH ** 2 / PHOTONS / (1 + integral))).toBeCloseTo(1, 1);
});

test('noise alone gives nothing, and a frame gives the same in any batch, to the bit', async () => {
  const random = seededRandom(2);
  const crowd = frameOf(
    Array.from({ length: 14 }, () => [random.uniform(0, SIDE), random.uniform(0, SIDE)]),
    3,
  );
  const alone = await fitted([crowd]);
  const together = await fitted([frameOf([], 4), frameOf([], 5), crowd]);
  expect(alone.length).toBeGreaterThan(10);
  expect(together).toEqual(alone.map((spot) => ({ ...spot, frame: 2 })));
});
