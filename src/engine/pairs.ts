import { withoutBackground } from '../calibrate/background.ts';
import { crop, joined, regionsOf } from '../calibrate/sample.ts';
import { InputError } from '../core/errors.ts';
import type { LearnedMethod } from '../core/model.ts';
import { seededRandom } from '../core/random.ts';
import type { FramePairs } from '../core/scene.ts';
import type { PixelSource, Plane, Series } from '../core/stack.ts';
import type { FrameRange } from './batches.ts';
import { checkTruthMatches, truthSeries } from './dataset.ts';
import type { SpikesProblem } from './problem.ts';

/** BD²N² has few parameters and sees every pixel at each step; DRNN has many and draws patches. */
const MOST_PIXELS: Record<LearnedMethod, number> = { bd2n2: 2 ** 18, drnn: 2 ** 22 };
const TILE_SIDE = 128;

/** The user's frames and their truth, ready for training: all of them, or else tiles from random frames. */
export async function readPairs(
  problem: SpikesProblem,
  truth: PixelSource,
  range: FrameRange,
  method: LearnedMethod,
): Promise<FramePairs> {
  const { source, settings, background } = problem;
  checkTruthMatches(await truth.indexed, source.info);
  const regions = regionsOf(source.info, TILE_SIDE);
  const { width, height } = regions[0];
  const wanted = Math.floor(MOST_PIXELS[method] / (width * height));
  const random = seededRandom(settings.seed, 5);
  const shuffled = <T>(items: T[]): T[] =>
    items
      .map((item) => ({ item, rank: random.uniform() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  const perFrame = Math.max(Math.ceil(wanted / range.count), Math.min(regions.length, 4));
  const read = async (from: PixelSource, series: Series, frame: number): Promise<Plane> => ({
    ...source.info,
    values: new Float32Array(await from.read(series, frame, 1)),
  });

  const tiles: Plane[][] = [];
  for (const frame of shuffled(Array.from({ length: range.count }, (_, i) => range.first + i))) {
    if (tiles.length >= wanted) break;
    const blurred = withoutBackground(background, await read(source, settings, frame));
    const sources = await read(truth, truthSeries(truth.info, settings), frame);
    // A tile without sources teaches nothing that the space between sources does not.
    const usable = regions
      .map((region) => [crop(blurred, region), crop(sources, region)])
      .filter((pair) => pair[1].values.some(Boolean) && pair.every(({ values }) => values.every(Number.isFinite)));
    tiles.push(...shuffled(usable).slice(0, Math.min(perFrame, wanted - tiles.length)));
  }
  if (tiles.length === 0)
    throw new InputError(`${truth.info.name}: it is blank, or NaN in every part, so there is nothing to learn from.`);

  const [observed, known] = [0, 1].map((side) => joined(tiles.map((pair) => pair[side])));
  return { width, height, frames: tiles.length, observed, truth: known };
}
