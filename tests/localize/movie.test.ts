import { expect, test } from 'vitest';
import { hotPixelMap } from '../../src/calibrate/hot-pixels.ts';
import { concatenateLocalizations } from '../../src/core/localizations.ts';
import { seededRandom } from '../../src/core/random.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { Dataset } from '../../src/engine/dataset.ts';
import { calibrateMovie } from '../../src/engine/localize/calibrate-movie.ts';
import { localizeStack } from '../../src/engine/localize/localize-stack.ts';
import { tunedRecipe } from '../../src/engine/problem.ts';
import { scoreLocalizations } from '../../src/localize/score.ts';
import { cameraFor, tableOf } from '../../src/localize/table.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../../src/simulate/blinking/spec.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
const problemOf = ({ source }) => new Dataset(source).problem({ ...DEFAULT_SETTINGS, scene: 'spikes', iterations: 50 });

async function localized(problem, calibration, joint) {
  const batches = [];
  const localizer = joint ? { finder: tunedRecipe('fista', problem), refine: true } : 'gaussian';
  for await (const { spots } of localizeStack(host.job, problem, calibration, localizer, {
    first: 0,
    count: problem.source.info.frames,
  }))
    batches.push(tableOf(spots, 100, cameraFor(calibration.model, {})));
  return concatenateLocalizations(batches);
}

test('a dense movie teaches its own spots, and the joint fit far outdoes single fits', async () => {
  const spec = { ...BLINKING_PRESETS.gentle, width: 40, height: 36, frames: 16, count: 70, sigmaNm: 112, seed: 4 };
  const movie = blinkingMovie(spec);
  const problem = await problemOf(movie);
  const calibration = await calibrateMovie(host.job, problem);
  // The width includes the pixel's own.
  expect(Math.exp(calibration.model.width.mean)).toBeCloseTo(Math.hypot(1.12, 1 / Math.sqrt(12)), 1);
  expect(Math.exp(calibration.model.brightness[0].mean) / spec.photons).toBeCloseTo(1, 1);
  const efficiency = async (joint) =>
    scoreLocalizations(await localized(problem, calibration, joint), movie.truth(), spec).efficiency;
  expect(await efficiency(true)).toBeGreaterThan(80);
  expect(await efficiency(false)).toBeLessThan(50);
});

test("under an unkind movie's calibration, its haze and noise give under one emitter in 100 µm² a frame", async () => {
  const spec = { ...BLINKING_PRESETS.sparse, frames: 30, seed: 5 };
  const calibration = await calibrateMovie(host.job, await problemOf(blinkingMovie(spec)));
  const { count } = await localized(await problemOf(blinkingMovie({ ...spec, count: 0 })), calibration, true);
  expect(calibration.spots).toBeGreaterThan(150);
  expect(count).toBeLessThan((spec.frames * 6.4 ** 2) / 100);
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
