// The noise of a continuous image. Unlike spots, texture reaches the finest checkerboard through a streak or a disc,
// so `noise.ts` reads too high here, and only the quietest blocks at each level of brightness are believed.
import type { StackInfo } from '../core/stack.ts';
import { clamp, fitLine, mean, quantiles } from '../core/statistics.ts';
import { blockinessOf } from './blockiness.ts';
import { type Block, blocksOf } from './image-blocks.ts';
import { crop } from './sample.ts';
import { patchesOf, type StoredFrame } from './stored-frames.ts';
import type { ValueRange } from './value-range.ts';

export interface ImageNoise {
  /** The root mean square over the frames. It may be 0. */
  sigma: number;
  /** The noise is not white: compression or interpolation has taken its finest part. */
  isSmoothed: boolean;
}

const PATCH_SIDE = 32;
const PATCHES = 224;
/** Blocks are grouped by level, most finely at the bright end, where shot noise changes fastest. */
const STRATUM_ENDS = [0.2, 0.4, 0.6, 0.78, 0.9, 0.96, 0.99, 1];
const FEWEST_BLOCKS = 48;
const QUIETEST_SHARE = 0.08;
/** A block whose middle terms stay within this many variances of the noise holds little else. */
const QUIET = 1.3;
/** Busier blocks, up to this many times as busy or this share of all, show how much texture leaks into fine terms. */
const BUSIER = { times: 4, share: 0.3, fewest: 10, mostLeak: 0.3 };

// These were fitted on blurred, noisy photographs that were demosaiced or saved at JPEG qualities 75 to 95.
const FLAT_GAIN = 1.3;
const BLOCK_EDGE_WEIGHT = 0.2;
/** The contrast of the grid that betrays a JPEG saved again in a lossless format. */
const FORMER_JPEG = 1.25;
/** Smoothed noise is far rougher than its fine terms say and, unlike texture, about as rough in most blocks. */
const SMOOTHED = { excess: 3, greySpread: 1.6, colourSpread: 2 };

const valuesOf = (blocks: Block[], key: keyof Block): number[] => blocks.map((block) => block[key]);

export function imageNoise(frames: StoredFrame[], { extent, clipped }: ValueRange, info: StackInfo): ImageNoise {
  const patches = frames.flatMap((frame) =>
    patchesOf(frame, PATCH_SIDE, PATCHES / frames.length).map((region) => crop(frame, region)),
  );
  const blocksWithin = (ends: number[]) => patches.flatMap((patch) => blocksOf(patch, ends[0], ends[1]));
  const unbounded = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  const [low, high] = extent.map((end, i) => (clipped[i] ? Math.fround(end) : unbounded[i]));
  let blocks = blocksWithin([low, high]);
  // Sparse photon counts touch zero everywhere.
  if (blocks.length < FEWEST_BLOCKS) blocks = blocksWithin(unbounded);
  if (blocks.length === 0) return { sigma: 0, isSmoothed: false };

  const white = whiteVariance(blocks);
  const [flattest, typical] = quantiles(valuesOf(blocks, 'rough'), [0.1, 0.4]);
  // The straight edges of black bars or a burnt-out window would pass for those of a JPEG's blocks.
  const edges = blockinessOf(
    patches.map((patch) => ({
      ...patch,
      values: patch.values.map((value) => (value > low && value < high ? value : Number.NaN)),
    })),
  );
  const isCompressed = info.lossy || (edges.contrast > FORMER_JPEG && edges.variance > white / 2);
  const isEven = typical < flattest * (info.colour ? SMOOTHED.colourSpread : SMOOTHED.greySpread);
  const isSmoothed = isCompressed || (isEven && flattest > SMOOTHED.excess * white);
  const broad = FLAT_GAIN * flattest + (isCompressed ? BLOCK_EDGE_WEIGHT * blockinessOf(patches).variance : 0);
  return { sigma: Math.sqrt(isSmoothed ? Math.max(white, broad) : white), isSmoothed };
}

/** Under shot noise the quietest blocks of a stratum are also its darkest, which the slope makes up for. */
function whiteVariance(blocks: Block[]): number {
  const points = strataOf(blocks).map((stratum) => {
    const { level, variance } = quietOf(stratum);
    return { x: level, y: variance, weight: stratum.length };
  });
  const { intercept, slope } = fitLine(points);
  return Math.max(intercept + slope * mean(valuesOf(blocks, 'level')), Math.min(...points.map(({ y }) => y)));
}

function strataOf(blocks: Block[]): Block[][] {
  const sorted = blocks.toSorted((a, b) => a.level - b.level);
  const strata: Block[][] = [];
  let start = 0;
  for (const share of STRATUM_ENDS) {
    const end = Math.round(share * sorted.length);
    if (share < 1 && Math.min(end - start, sorted.length - end) < FEWEST_BLOCKS) continue;
    strata.push(sorted.slice(start, end));
    start = end;
  }
  return strata;
}

/** The level of the quietest blocks, and the variance of their noise. */
function quietOf(blocks: Block[]): { level: number; variance: number } {
  const between = (low: number, high: number) => {
    const some = blocks.filter(({ middle }) => middle > low && middle <= high);
    const [level, fine, middle] = (['level', 'fine', 'middle'] as const).map((key) => mean(valuesOf(some, key)));
    return { count: some.length, level, fine, middle };
  };
  const [quietest, busierShare] = quantiles(valuesOf(blocks, 'middle'), [QUIETEST_SHARE, BUSIER.share]);
  let limit = quietest;
  for (let round = 0; round < 2; round++) limit = Math.max(quietest, QUIET * between(-1, limit).fine);
  const quiet = between(-1, limit);
  const busier = between(limit, Math.max(BUSIER.times * limit, busierShare));
  if (busier.count < BUSIER.fewest) return { level: quiet.level, variance: quiet.fine };

  // Follow the line through the two groups back to where both kinds of term are equal, as they are in noise alone.
  const leak = clamp((busier.fine - quiet.fine) / (busier.middle - quiet.middle), 0, BUSIER.mostLeak);
  const texture = (leak / (1 - leak)) * Math.max(0, quiet.middle - quiet.fine);
  return { level: quiet.level, variance: Math.max(quiet.fine / 4, quiet.fine - texture) };
}
