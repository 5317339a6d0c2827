// From nothing but the frames to a scene. Estimates are rounded, so that they read well, key the model cache,
// and do not depend on the last bits of a platform's arithmetic.
import { kernelNorm, kernelOf, MAX_PSF_SIGMA, MIN_PSF_SIGMA, type Psf, psfWidth } from '../core/psf.ts';
import type { Noise, Sources } from '../core/scene.ts';
import type { Settings, SpikesCalibration } from '../core/settings.ts';
import type { Plane } from '../core/stack.ts';
import { clamp, mean, median, quantiles, significant } from '../core/statistics.ts';
import { type Background, constantBackground, driftOf, estimateBackground, withoutBackground } from './background.ts';
import { estimateNoise } from './noise.ts';
import { estimatePsfWidth } from './psf-width.ts';
import { busiestRegion, crop, extentOf, type StackSample } from './sample.ts';
import { estimateSources } from './sources.ts';
import { GIVEN, spikesTuning, tuned } from './tuning.ts';

/** What a stack says about itself, before any setting. */
export interface Survey {
  background: Background;
  level: number;
  noise: Noise;
  /** Null if no spots were found. */
  psf: { value: Psf; origin: string } | null;
  sources: Sources | null;
  /** The busiest part of the sampled frames, without background. */
  signal: Plane[];
  /** The least and the greatest sampled value. */
  extent: [number, number];
  /** All but the darkest and brightest few. */
  bulk: [number, number];
  notices: string[];
}

/** Cameras are usually matched to their optics at about this. */
const TYPICAL_PSF_WIDTH = 1.3;

export function surveyStack({ frames, quantum, hasGaps }: StackSample): Survey {
  const extent = extentOf(frames);
  const region = busiestRegion(frames);
  const details = frames.map((frame) => crop(frame, region));
  // Rounding is noise too, and data without any noise still needs a scale.
  const line = estimateNoise(details, Math.max(quantum / Math.sqrt(12), 1e-4 * (extent[1] - extent[0])) || 1);
  const darkSigma = line.sigmaAt(median(details.map(({ values }) => quantiles(values, [0.2])[0])));

  const study = (width: number): Pick<Survey, 'background' | 'signal' | 'psf' | 'level' | 'noise'> => {
    const background = estimateBackground(frames, darkSigma, width);
    const signal = frames.map((frame) => crop(withoutBackground(background, frame), region));
    const middle = median(background.map);
    const level = mean(
      frames.map(({ values }) => driftOf(background, values)).map(({ offset, gain }) => offset + gain * middle),
    );
    const noise = { sigma: significant(line.sigmaAt(level)), gain: significant(line.gain, 2) };
    const estimate = estimatePsfWidth(signal, noise.sigma);
    const psf = estimate && { value: gaussianPsf(estimate.sigma), origin: estimate.origin };
    return { background, signal, psf, level, noise };
  };
  let found = study(TYPICAL_PSF_WIDTH);
  // Wide spots raise a background that was measured in small cells, and then look narrower than they are.
  for (
    let assumed = TYPICAL_PSF_WIDTH;
    found.psf && psfWidth(found.psf.value) > 1.5 * assumed;
    found = study(assumed)
  ) {
    assumed = psfWidth(found.psf.value);
  }
  const sources = found.psf && estimateSources(found.signal, found.noise.sigma, found.psf.value);
  const notices = hasGaps ? ['Some pixels are NaN or infinite; each is filled in from its neighbours.'] : [];
  const tails = frames.map(({ values }) => quantiles(values, [0.02, 0.998]));
  const bulk: Survey['bulk'] = [median(tails.map(([low]) => low)), median(tails.map(([, high]) => high))];
  return { ...found, sources, extent, bulk, notices };
}

/** Applies the user's settings over the survey. Quick enough to follow a slider. */
export function calibrate(survey: Survey, settings: Settings, sceneOrigin = GIVEN): SpikesCalibration {
  const psf = settings.psf ?? survey.psf?.value ?? gaussianPsf(TYPICAL_PSF_WIDTH);
  const noise = { ...survey.noise, sigma: settings.noise ?? survey.noise.sigma };
  const kernel = kernelOf(psf);
  const found = sourcesUnder(survey, psf);
  const faintest = significant((5 * noise.sigma) / kernelNorm(kernel), 2);
  const sources = found ?? { density: 0.002, brightness: faintest, spread: 0.5, onGrid: false };
  const notices = [...survey.notices];
  if (!found)
    notices.push('No point sources stand out of the noise, so their width and brightness could not be measured.');

  const scene = { psf, noise, sources };
  const { tuning, origins } = tuned(spikesTuning(scene, kernel), settings, 'automatic');
  const decimals = Math.max(0, 2 - Math.floor(Math.log10(survey.noise.sigma)));
  return {
    kind: 'spikes',
    scene,
    background: settings.background ?? Number(survey.level.toFixed(Math.min(decimals, 100))) + 0,
    ...tuning,
    origins: {
      ...origins,
      scene: sceneOrigin,
      psf: settings.psf ? GIVEN : survey.psf ? `estimated from ${survey.psf.origin}` : 'assumed: no spots were found',
      noise: settings.noise === null ? 'estimated from the finest detail' : GIVEN,
      background: settings.background === null ? 'estimated over the field and in each frame' : GIVEN,
      lambda: settings.lambda === null ? 'from the noise and the PSF' : GIVEN,
    },
    notices,
  };
}

/** Measuring takes a pass over the sampled frames, too long to repeat while another setting's slider moves. */
const lastSources = new WeakMap<Survey, { psf: string; sources: Sources | null }>();

/** A Gaussian of another width says nothing new about the sources; a kernel of another shape does. */
function sourcesUnder(survey: Survey, psf: Psf): Sources | null {
  if (psf.kind === 'gaussian' && !psf.size) return survey.sources;
  const key = JSON.stringify(psf);
  const last = lastSources.get(survey);
  if (last?.psf === key) return last.sources;
  const sources = estimateSources(survey.signal, survey.noise.sigma, psf);
  lastSources.set(survey, { psf: key, sources });
  return sources;
}

export function backgroundFor(survey: Survey, { background }: Settings): Background {
  return background === null ? survey.background : constantBackground(survey.background.map.length, background);
}

function gaussianPsf(sigma: number): Psf {
  return { kind: 'gaussian', sigma: Number(clamp(sigma, MIN_PSF_SIGMA, MAX_PSF_SIGMA).toFixed(2)) };
}
