// A small movie of blinking molecules, through the localizer.

import { joined } from '../../calibrate/sample.ts';
import { DEFAULT_LOCALIZE_SETTINGS } from '../../core/localize-settings.ts';
import { seededRandom } from '../../core/random.ts';
import { DEFAULT_SETTINGS } from '../../core/settings.ts';
import type { Job } from '../../gpu/job.ts';
import { IDEAL_SHAPE } from '../../localize/spot-model.ts';
import { addNoise, addSpots, emptyPlane } from '../../simulate/camera.ts';
import { lazySource } from '../../simulate/lazy-source.ts';
import { Dataset } from '../dataset.ts';
import type { MovieCalibration } from '../localize/calibrate-movie.ts';
import { localizeStack } from '../localize/localize-stack.ts';
import { localizerFor } from '../localize/localizer.ts';
import type { SpikesProblem } from '../problem.ts';
import type { Blinking, Localized } from './api.ts';

/** The deviation of the logarithm of a molecule's brightness. */
const SPREAD = 0.1;

export async function localize(job: Job, movie: Blinking, fit: 'single' | 'joint'): Promise<Localized> {
  const { side, sigma, background } = movie;
  const frames = Array.from({ length: movie.frames }, (_, frame) => frameOf(movie, frame));
  const source = lazySource(
    { name: 'The movie', width: side, height: side, frames: frames.length, sampleType: 'float32', pixelSizeNm: 100 },
    (first, count) => joined(frames.slice(first, first + count).map(({ observed }) => observed)),
  );
  const problem = (await new Dataset(source).problem({
    ...DEFAULT_SETTINGS,
    scene: 'spikes',
    psf: { kind: 'gaussian', sigma },
    noise: Math.sqrt(background),
    background,
  })) as SpikesProblem;
  const calibration = knownCalibration(movie);
  const method = fit === 'single' ? 'gaussian' : 'fista';
  const localizer = await localizerFor(job, problem, calibration, { ...DEFAULT_LOCALIZE_SETTINGS, method });
  const whole = { first: 0, count: frames.length };
  for await (const { spots } of localizeStack(job, problem, calibration, localizer, whole)) {
    for (const { frame, x, y } of spots) frames[frame].found.push({ x, y });
  }
  return { frames };
}

function frameOf(movie: Blinking, frame: number): Localized['frames'][number] {
  const { side, filaments, photons, background, sigma } = movie;
  const random = seededRandom(movie.seed, 21, frame);
  const lit = Array.from({ length: movie.lit }, () => {
    const [[from, to], along] = [filaments[random.integer(filaments.length)], random.uniform()];
    const brightness = photons * Math.exp(SPREAD * random.normal());
    return { x: from.x + along * (to.x - from.x), y: from.y + along * (to.y - from.y), brightness };
  });
  const observed = emptyPlane(side, side);
  observed.values.fill(background);
  addSpots(observed, lit, { kind: 'gaussian', sigma });
  addNoise(observed, { sigma: 0, gain: 1 }, random);
  return { observed, lit, found: [] };
}

/** A lesson knows its camera and its molecules, so nothing is left to estimate. */
function knownCalibration({ side, lit, photons, background, sigma }: Blinking): MovieCalibration {
  const mean = Math.log(photons);
  return {
    model: {
      noise: { sigma: Math.sqrt(background), gain: 1 },
      level: background,
      saturation: null,
      ...IDEAL_SHAPE,
      width: { mean: Math.log(sigma), deviation: 0.04 },
      brightness: [
        { share: 0.95, mean, deviation: 1.5 * SPREAD },
        { share: 0.05, mean, deviation: 0.5 },
      ],
      density: lit / side ** 2,
    },
    correction: new Float32Array(side * side),
    hotPixels: 0,
    spots: 0,
    misfits: [],
  };
}
