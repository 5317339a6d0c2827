// The pictures on the camera's own grid: the mean of the frames, one frame, and its fit.
import { spread } from '../../calibrate/stored-frames.ts';
import { isBlank, readEach } from '../../calibrate/usable-frames.ts';
import type { PixelSource, Plane, Series } from '../../core/stack.ts';
import { clamp, dot, quantiles } from '../../core/statistics.ts';
import type { Range } from '../../core/view.ts';
import type { SpotModel } from '../../localize/spot-model.ts';
import { thinned } from '../../localize/summary.ts';
import type { FrameRange } from '../batches.ts';
import type { FramePreview } from './api.ts';
import { pause } from './latest.ts';
import type { FrameFit } from './preview-frame.ts';

/** A plane, with the values at the ends of its colour map. */
export interface Toned {
  plane: Plane;
  range: Range;
}

const WIDEFIELD = { leastFrames: 16, mostFrames: 1000, pixels: 2 ** 26, pixelsAtOnce: 2 ** 18 };
/** The residual's colours end at this many deviations of the noise. */
const RESIDUAL_REACH = 5;

export function toned(plane: Plane): Toned {
  const [low, high] = quantiles(thinned(plane.values).filter(Number.isFinite), [0.01, 0.999]);
  return { plane, range: high > low ? [low, high] : [low || 0, (low || 0) + 1] };
}

/** What a microscope without localization would show. Of a long movie it takes frames from all through the range. */
export async function widefieldOf(
  source: PixelSource,
  series: Series,
  range: FrameRange,
  signal: AbortSignal,
): Promise<Toned & { frames: number }> {
  const { width, height } = source.info;
  const { leastFrames, mostFrames, pixels, pixelsAtOnce } = WIDEFIELD;
  const count = Math.min(range.count, clamp(Math.floor(pixels / (width * height)), leastFrames, mostFrames));
  const wanted = spread(count, range.count).map((frame) => range.first + frame);
  const sums = new Float64Array(width * height);
  let frames = 0;
  while (wanted.length > 0) {
    for (const values of await readEach(source, series, wanted.splice(0, Math.ceil(pixelsAtOnce / sums.length)))) {
      if (!values || isBlank(values)) continue;
      for (let i = 0; i < sums.length; i++) sums[i] += values[i] || 0;
      frames++;
    }
    await pause(0, signal);
  }
  return { ...toned({ width, height, values: Float32Array.from(sums, (sum) => sum / (frames || 1)) }), frames };
}

/** The model is coloured as the frame is, and the residual is in deviations of each pixel's own noise. */
export function viewsOfFit(
  frame: number,
  { spots, observed, model, residual }: FrameFit,
  { noise, level }: SpotModel,
): { preview: FramePreview; model: Toned; residual: Toned } {
  const variance = (counts: number): number => noise.sigma ** 2 + noise.gain * Math.max(0, counts - level);
  const values = residual.values.map((value, i) => value / Math.sqrt(variance(model.values[i])) || 0);
  return {
    preview: {
      frame,
      spots: Float32Array.from(spots.flatMap(({ x, y }) => [x + 0.5, y + 0.5])),
      residualRms: Math.sqrt(dot(values, values) / values.length),
    },
    model: { plane: model, range: toned(observed).range },
    residual: { plane: { ...residual, values }, range: [-RESIDUAL_REACH, RESIDUAL_REACH] },
  };
}
