import { describe, expect, test } from 'vitest';
import { hotPixelMap } from '../../src/calibrate/hot-pixels.ts';
import { InputError } from '../../src/core/errors.ts';
import { concatenateLocalizations, filterRows } from '../../src/core/localizations.ts';
import { seededRandom } from '../../src/core/random.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { Dataset } from '../../src/engine/dataset.ts';
import { calibrateMovie } from '../../src/engine/localize/calibrate-movie.ts';
import { localizeStack } from '../../src/engine/localize/localize-stack.ts';
import { localizerFor } from '../../src/engine/localize/localizer.ts';
import { previewFrame } from '../../src/engine/localize/preview-frame.ts';
import { tilesFor } from '../../src/engine/localize/window-localizer.ts';
import { scoreLocalizations } from '../../src/localize/score.ts';
import { tableOf } from '../../src/localize/table.ts';
import { airyPainter } from '../../src/simulate/blinking/airy-spot.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../../src/simulate/blinking/spec.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
const problemOf = (source, settings = {}) =>
  new Dataset(source).problem({ ...DEFAULT_SETTINGS, scene: 'spikes', ...settings });

async function prepared(source, method = 'fista', settings = {}) {
  const problem = await problemOf(source, settings);
  const calibration = await calibrateMovie(host.job, problem);
  return {
    problem,
    calibration,
    localizer: await localizerFor(host.job, problem, calibration, { method, refine: true }),
  };
}

async function localized({ problem, calibration, localizer }, region = undefined) {
  const range = { first: 0, count: problem.source.info.frames };
  const batches = [];
  for await (const batch of localizeStack(host.job, problem, calibration, localizer, range, region))
    batches.push(batch);
  const table = concatenateLocalizations(batches.map(({ spots }) => tableOf(spots, 100, { gain: 1, offset: 0 })));
  return Object.assign(table, { badFrames: batches.reduce((sum, { passedOver }) => sum + passedOver.frames, 0) });
}

/** `change` is given each frame's counts. */
function altered(source, change) {
  const pixels = source.info.width * source.info.height;
  const read = async (series, first, count) => {
    const samples = await source.read(series, first, count);
    for (let i = 0; i < count; i++) change(samples.subarray(i * pixels, (i + 1) * pixels), first + i);
    return samples;
  };
  return { ...source, read };
}

describe('a dense movie', () => {
  const spec = { ...BLINKING_PRESETS.gentle, width: 40, height: 36, frames: 12, count: 70, sigmaNm: 112, seed: 4 };
  const movie = blinkingMovie(spec);
  const efficiencyOf = (table) => scoreLocalizations(table, movie.truth(), spec).efficiency;
  let ready: Awaited<ReturnType<typeof prepared>>;
  let whole: Awaited<ReturnType<typeof localized>>;

  test('teaches its own spots; the network outdoes single fits, and the joint fit the network', async () => {
    ready = await prepared(movie.source, 'bd2n2');
    const { model, misfits } = ready.calibration;
    // The width includes the pixel's own.
    expect(Math.exp(model.width.mean)).toBeCloseTo(Math.hypot(1.12, 1 / Math.sqrt(12)), 1);
    expect(Math.exp(model.brightness[0].mean) / spec.photons).toBeCloseTo(1, 1);
    expect(misfits).toEqual([]);
    whole = await localized(ready);
    expect(efficiencyOf(whole)).toBeGreaterThan(80);
    const unrefined = efficiencyOf(await localized({ ...ready, localizer: { ...ready.localizer, refine: false } }));
    expect(unrefined).toBeGreaterThan(55);
    expect(unrefined).toBeLessThan(80);
    expect(efficiencyOf(await localized({ ...ready, localizer: 'gaussian' }))).toBeLessThan(45);
  });

  test("shows in a preview the run's own spots, and a residual of noise", async () => {
    const { spots, observed, model, residual } = await previewFrame(
      host.job,
      ready.problem,
      ready.calibration,
      ready.localizer,
      5,
    );
    expect(tableOf(spots, 100, { gain: 1, offset: 0 }).x).toEqual(whole.x.filter((_, row) => whole.frame[row] === 5));
    expect(observed.values).toEqual(new Float32Array(await movie.source.read(DEFAULT_SETTINGS, 5, 1)));
    const squares = residual.values.map((value, i) => value ** 2 / (model.values[i] - 96));
    expect(squares.reduce((a, b) => a + b) / squares.length).toBeCloseTo(0.9, 0.6);
  });

  test('leaves out of the model of single fits those that give no row', async () => {
    const { spots, model } = await previewFrame(host.job, ready.problem, ready.calibration, 'gaussian', 5);
    const light = model.values.reduce((sum, value) => sum + value - spots[0].background, 0);
    expect(light).toBeLessThan(1.3 * spots.reduce((sum, { brightness }) => sum + brightness, 0));
  });

  test('gives in a region the molecules that lie there', async () => {
    const found = await localized(ready, { left: 14, top: 11, width: 12, height: 15 });
    const inside = (table) =>
      filterRows(
        table,
        (row) => table.x[row] >= 1400 && table.x[row] < 2600 && table.y[row] >= 1100 && table.y[row] < 2600,
      );
    expect(inside(found).count).toBe(found.count);
    expect(scoreLocalizations(found, inside(movie.truth()), spec).jaccardAt50Nm).toBeGreaterThan(88);
    await expect(localized(ready, { left: 30, top: 0, width: 11, height: 5 })).rejects.toThrow(/region reaches to 41/);
  });

  test('counts a damaged and a blank frame, and gives the same rows for the others', async () => {
    const source = altered(movie.source, (counts, frame) => {
      if (frame === 3) throw new InputError('damaged');
      if (frame === 7) counts.fill(0);
    });
    const found = await localized({ ...ready, problem: { ...ready.problem, source } });
    expect(found.badFrames).toBe(2);
    expect(found.x).toEqual(whole.x.filter((_, row) => ![3, 7].includes(whole.frame[row])));
    expect((await problemOf(source)).calibration.scene.psf.sigma).toBeCloseTo(1.15, 1);
    const gone = altered(movie.source, () => {
      throw new InputError('vanished');
    });
    await expect(localized({ ...ready, problem: { ...ready.problem, source: gone } })).rejects.toThrow('vanished');
  });
});

test('the tiles of a large frame keep each of its pixels once', () => {
  const source = { info: { width: 2304, height: 1300 } };
  const problem = { source, calibration: { scene: { psf: { kind: 'gaussian', sigma: 1.3 } } } };
  const tiles = tilesFor(problem, { left: 5, top: 100, width: 2200, height: 1200 });
  expect(tiles.length).toBeGreaterThan(3);
  expect(tiles.reduce((sum, { kept }) => sum + kept.width * kept.height, 0)).toBe(2200 * 1200);
  expect(new Set(tiles.map(({ region }) => `${region.width} ${region.height}`)).size).toBe(1);
});

test("under an unkind movie's calibration, its haze and noise give under one emitter in 100 µm² a frame", async () => {
  const spec = { ...BLINKING_PRESETS.sparse, frames: 30, seed: 5 };
  const ready = await prepared(blinkingMovie(spec).source);
  const { count } = await localized({
    ...ready,
    problem: { ...ready.problem, source: blinkingMovie({ ...spec, count: 0 }).source },
  });
  expect(ready.calibration.spots).toBeGreaterThan(150);
  expect(count).toBeLessThan((spec.frames * 6.4 ** 2) / 100);
});

describe('no false molecules come of', () => {
  const base = { ...BLINKING_PRESETS.scmos, width: 48, height: 48, frames: 24, count: 9, seed: 6 };
  const scored = async (spec, source = blinkingMovie(spec).source) => {
    const ready = await prepared(source);
    const found = await localized(ready);
    return { ...ready.calibration, found, ...scoreLocalizations(found, blinkingMovie(spec).truth(), spec) };
  };

  test('the rings of very bright, elongated spots', async () => {
    const { model, falsePositives, jaccard, misfits } = await scored({
      ...base,
      photons: 15_000,
      astigmatism: { mean: 0.14, spread: 0 },
    });
    expect(model.profile.kurtosis).toBeLessThan(-0.03);
    expect(model.stretch.mean[0]).toBeCloseTo(0.14, 1.4);
    expect(misfits).toEqual([expect.stringMatching(/1\d% longer one way/)]);
    expect(falsePositives).toBeLessThan(8);
    expect(jaccard).toBeGreaterThan(85);
  });

  test('a bead a hundred times brighter than they, that saturates the camera', async () => {
    const light = new Float32Array(48 * 48);
    airyPainter(light, 48, 48)(8.3, 38.6, 1.2, 150_000);
    const source = altered(blinkingMovie(base).source, (counts, frame) => {
      const random = seededRandom(7, frame);
      for (let i = 0; i < counts.length; i++) counts[i] = Math.min(16_383, counts[i] + 2.2 * random.poisson(light[i]));
    });
    const { found, falsePositives, jaccard, misfits } = await scored(base, source);
    const bead = filterRows(found, (row) => Math.hypot(found.x[row] - 830, found.y[row] - 3860) < 20);
    expect(bead.count).toBe(base.frames);
    expect(falsePositives - bead.count).toBeLessThan(8);
    expect(jaccard).toBeGreaterThan(60);
    expect(misfits).toEqual([expect.stringMatching(/saturate at 16383/)]);
  });
});

test('an astigmatic movie is said to be one, and given values are kept', async () => {
  const { source } = blinkingMovie({ ...BLINKING_PRESETS.astigmatic, width: 48, height: 48, frames: 40, count: 5 });
  const localize = { ...DEFAULT_SETTINGS.localize, slope: 16, brightness: 20_000 };
  const { calibration } = await prepared(source, 'gaussian', { psf: { kind: 'gaussian', sigma: 1.5 }, localize });
  const { width, noise, brightness } = calibration.model;
  expect(calibration.misfits[0]).toMatch(/astigmatic 3D movie/);
  expect([Math.exp(width.mean), noise.gain]).toEqual([expect.closeTo(1.5, 6), 16]);
  expect(brightness.map(({ mean }) => Math.round(Math.exp(mean)))).toContain(20_000);
});

test('a hot pixel is told from a bead that is always lit', () => {
  const random = seededRandom(6);
  const bead = (x, y) => 900 * Math.exp(-((x - 5) ** 2 + (y - 5) ** 2) / (2 * 0.9 ** 2));
  const frames = Array.from({ length: 30 }, () => ({
    width: 20,
    height: 12,
    values: Float32Array.from(
      { length: 240 },
      (_, i) => 100 + bead(i % 20, Math.floor(i / 20)) + (i === 135 || i === 19 ? 60 : 0) + 5 * random.normal(),
    ),
  }));
  const found = [...hotPixelMap(frames, 5).entries()].filter(([, excess]) => excess > 0);
  expect(found).toEqual([
    [19, expect.closeTo(60, -1)],
    [135, expect.closeTo(60, -1)],
  ]);
});
