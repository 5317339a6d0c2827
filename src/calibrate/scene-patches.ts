import type { PixelSource, Plane, Region, Series } from '../core/stack.ts';
import { median } from '../core/statistics.ts';
import { crop, regionsOf } from './sample.ts';
import { readSpread, type StoredFrame, spread, strideFor } from './stored-frames.ts';

const MOST_FRAMES = 6;
const SIDE = 128;
const PATCHES = 12;
const SEARCHED_PIXELS = 2 ** 19;
/** A hot pixel tops its neighbours by this many times their own range, which nothing seen through optics does. */
const HOT = 4;

/** The same few patches of each of a few frames, without gaps or hot pixels. */
export async function scenePatches(source: PixelSource, series: Series): Promise<Plane[][]> {
  const frames = await readSpread(source, [series], MOST_FRAMES);
  const regions = tellingRegions(frames[frames.length >> 1], Math.ceil(PATCHES / frames.length));
  return frames.map((frame) => regions.map((region) => mended(crop(frame, region))));
}

/** Half are the brightest, since a few beads may be all there is, and half come from anywhere. */
function tellingRegions(frame: StoredFrame, most: number): Region[] {
  const regions = regionsOf(frame, SIDE);
  if (regions.length <= most) return regions;
  const { width, values } = frame;
  const across = Math.ceil(width / SIDE);
  const peaks = new Float64Array(regions.length).fill(Number.NEGATIVE_INFINITY);
  for (let i = 0, stride = strideFor(frame, SEARCHED_PIXELS); i < values.length; i += stride) {
    const region = Math.floor(i / width / SIDE) * across + Math.floor((i % width) / SIDE);
    if (values[i] > peaks[region]) peaks[region] = values[i];
  }
  const byPeak = [...regions.keys()].sort((a, b) => peaks[b] - peaks[a]);
  const brightest = byPeak.splice(0, most >> 1);
  return [...brightest, ...spread(most - brightest.length, byPeak.length).map((i) => byPeak[i])].map((i) => regions[i]);
}

function mended(patch: Plane): Plane {
  const { width, values } = patch;
  if (!values.every(Number.isFinite)) {
    // Carrying a row on across a gap leaves streaks, where a constant would leave spots.
    let last = median(values.filter(Number.isFinite)) || 0;
    for (let i = 0; i < values.length; i++) values[i] = last = Number.isFinite(values[i]) ? values[i] : last;
  }
  for (let i = width; i < values.length - width; i++) {
    const high = Math.max(values[i - 1], values[i + 1], values[i - width], values[i + width]);
    if (values[i] <= high) continue;
    const range = high - Math.min(values[i - 1], values[i + 1], values[i - width], values[i + width]);
    // Among equal neighbours it is a simulated source.
    if (range > 0 && values[i] - high > HOT * range) values[i] = high;
  }
  return patch;
}
