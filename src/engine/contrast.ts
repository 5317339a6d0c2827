import { kernelOf, psfWidth } from '../core/psf.ts';
import type { Samples } from '../core/stack.ts';
import { clamp, quantiles } from '../core/statistics.ts';
import type { Range, Scale } from '../core/view.ts';
import type { Rendered } from './api.ts';
import type { ImageProblem, Problem, SpikesProblem } from './problem.ts';

const HEADROOM = 0.1;

/** Contrast comes from the whole stack, not the frame, so that playback does not flicker. */
export function scalesFor(
  problem: Problem | undefined,
  frame: Samples,
  chosen: Partial<Record<Scale, Range>>,
): Rendered['scales'] {
  const scales = !problem
    ? provisionalScales(frame)
    : problem.kind === 'image'
      ? imageScales(problem)
      : spikesScales(problem);
  for (const [name, scale] of Object.entries(scales)) scale.range = nonEmpty(chosen[name as Scale] ?? scale.range);
  return scales;
}

function symmetric(reach: number): { range: Range; domain: Range } {
  return { range: [-reach, reach], domain: [-3 * reach, 3 * reach] };
}

/** Blurring lowers the contrast, so a restored picture needs room beyond the blurred one's range. */
function imageScales({ source, survey, calibration }: ImageProblem): Rendered['scales'] {
  const { noise, levels } = calibration.scene;
  const [low, high] = survey.bulk;
  const room = HEADROOM * (high - low);
  const isPhotograph = source.info.sampleType === 'uint8' && high - low > 128;
  const range: Range = isPhotograph ? [0, 255] : [Math.max(low - room, Math.min(low, levels.black)), high + room];
  const domain = nonEmpty([Math.min(survey.extent[0], range[0]), Math.max(survey.extent[1], range[1])]);
  return {
    input: { range, domain },
    sources: { range, domain },
    residual: symmetric(5 * noise.sigma),
    error: symmetric((levels.white - levels.black) / 6),
  };
}

function spikesScales({ survey, calibration }: SpikesProblem): Rendered['scales'] {
  const { noise, sources } = calibration.scene;
  const bright = sources.brightness * Math.exp(sources.spread);
  const spotHeight = kernelOf(survey.psf?.value ?? calibration.scene.psf).values.reduce((a, b) => Math.max(a, b));
  // A few spots among many pixels do not reach any percentile.
  const typical = Math.max(survey.bulk[1] - survey.level, bright * spotHeight);
  // A movie that bleaches starts far above its typical frame. The bound is for hot pixels, which must not dim the rest.
  const height = clamp(0.7 * (survey.extent[1] - survey.level), typical, 2 * typical);
  const inputTop = Math.min(survey.extent[1], survey.level + height);
  // A source between pixels is shared among them, the more so the wider the PSF.
  const top = sources.onGrid ? bright : (0.85 * bright) / Math.max(1, psfWidth(calibration.scene.psf));
  return {
    input: { range: [survey.bulk[0], inputTop], domain: nonEmpty(survey.extent) },
    sources: { range: [0, top], domain: [-0.2 * top, 3 * top] },
    residual: symmetric(5 * noise.sigma),
    error: symmetric(top / 3),
  };
}

function provisionalScales(frame: Samples): Rendered['scales'] {
  const [least, low, high, most] = quantiles(frame, [0, 0.005, 0.999, 1]);
  const scale = (): { range: Range; domain: Range } => ({ range: [low, high], domain: nonEmpty([least, most]) });
  return { input: scale(), sources: scale(), residual: scale(), error: scale() };
}

function nonEmpty([low, high]: Range): Range {
  if (!Number.isFinite(low)) return [0, 1];
  return high > low && Number.isFinite(high) ? [low, high] : [low, low + Math.max(1, 1e-3 * Math.abs(low))];
}
