import type { Levels } from '../core/scene.ts';
import type { PixelSource, Series } from '../core/stack.ts';
import { quantiles, significant } from '../core/statistics.ts';
import { imageNoise } from './image-noise.ts';
import { findPadding } from './padding.ts';
import { readSpread, type StoredFrame, strideFor } from './stored-frames.ts';
import { type Bend, bendsOf } from './texture.ts';
import { valueRange } from './value-range.ts';

/** What a continuous image says about itself, without its PSF. All values are in the units of the data. */
export interface ImageSurvey {
  levels: Levels;
  /** The root mean square of the noise over the picture. */
  noise: number;
  /** The least and greatest finite values seen. */
  extent: [number, number];
  /** A range that shows the picture well. */
  bulk: [number, number];
  bends: Bend[];
  /** Some pixel that was seen is not finite. Past a megapixel, not all are seen. */
  hasGaps: boolean;
  notices: string[];
}

const MOST_FRAMES = 4;
const TONE_SAMPLES = 20_000;
/** The share of the picture that may lie beyond its dark end, and beyond its bright end. */
const TAIL = 0.0005;
/** A dark end within this share of the range from zero is a photograph's, not a camera's offset. */
const NEAR_ZERO = 0.3;
/** Noise-free data still needs a scale. As a share of the range from black to white. */
const LEAST_NOISE = 1e-4;
/** How far a JPEG's ripples dip below a saturated plateau, as a share of its level. */
const RIPPLE = 0.02;

/** `series` is one channel, or the three of a colour picture. */
export async function surveyImage(source: PixelSource, series: Series[]): Promise<ImageSurvey> {
  const frames = await readSpread(source, series, MOST_FRAMES);
  const { lossy, sampleType } = source.info;
  const range = valueRange(frames, lossy);
  const { extent, hasGaps, clipped } = range;

  const rounding = (range.quantum || (sampleType.startsWith('float') ? 0 : 1)) / Math.sqrt(12);
  const measured = imageNoise(frames, range, source.info);
  const least = Math.max(rounding, LEAST_NOISE * (extent[1] - extent[0]));
  const isNoisy = measured.sigma > 2 * least;
  const padding = findPadding(frames, Math.max(measured.sigma, least), isNoisy);
  const bulk = toneRange(frames, padding, extent);
  const [dark, white] = bulk;
  const black = Math.abs(dark) < NEAR_ZERO * (white - dark) ? 0 : dark;
  const saturation = clipped[1] ? extent[1] * (lossy ? 1 - RIPPLE : 1) : null;

  const notices: string[] = [];
  if (hasGaps) notices.push('Some pixels are NaN or infinite, and are treated as missing.');
  if (padding !== null)
    notices.push(`Flat regions of the value ${significant(padding, 6)} are taken for padding, not picture.`);
  if (measured.isSmoothed && isNoisy) {
    notices.push(
      'Compression or interpolation has smoothed the noise, so its estimate is rough. Raise it if blocks or ripples appear.',
    );
  }
  const noise = significant(Math.max(measured.sigma, rounding, LEAST_NOISE * (white - black)));
  return {
    levels: { black, white, saturation, padding },
    noise,
    extent,
    bulk,
    bends: bendsOf(frames, padding),
    hasGaps,
    notices,
  };
}

/** The dark and bright ends of the picture, which always differ. Hot pixels and most noise are filtered out first. */
function toneRange(frames: StoredFrame[], padding: number | null, extent: [number, number]): [number, number] {
  const stride = strideFor(frames[0], TONE_SAMPLES / frames.length);
  const tones: number[] = [];
  for (const { width, values } of frames) {
    const alongRow = (i: number) => middleOf(values[i - 1], values[i], values[i + 1]);
    for (let i = width + 1; i < values.length - width - 1; i += stride) {
      const tone = middleOf(alongRow(i - width), alongRow(i), alongRow(i + width));
      if (Number.isFinite(tone) && tone !== padding) tones.push(tone);
    }
  }
  const [dark, bright] = quantiles(tones, [TAIL, 1 - TAIL]);
  if (bright > dark) return [dark, bright];
  const [low, high] = extent;
  if (high > low) return extent;
  return low === 0 ? [0, 1] : [Math.min(0, low), Math.max(0, low)];
}

function middleOf(a: number, b: number, c: number): number {
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}
