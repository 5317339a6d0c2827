// The background of a frame is offset + gain · map: one smooth map for the stack, and two numbers a frame
// that follow bleaching and flicker.
import { seededRandom } from '../core/random.ts';
import type { Plane, Samples } from '../core/stack.ts';
import { clamp, mean, quantiles } from '../core/statistics.ts';
import { darkLevel } from './dark-level.ts';

export interface Background {
  map: Float32Array;
  /** Pixels at which each frame is measured against the map: none, one group, or a dim and a bright group. */
  probes: { pixels: Int32Array; level: number }[];
  sigma: number;
}

export interface Drift {
  offset: number;
  gain: number;
}

const PROBES = 768;
const VALUES_PER_CELL = { fewest: 256, most: 1024 };
/** Wider than any spot and its neighbours, so that a cell holds dark pixels. */
const CELL_IN_PSF_WIDTHS = 6;
const MOST_CELLS = 80 ** 2;
const FLAT_IN_STANDARD_ERRORS = 7;
const ROUNDS = 2;

/** Reused for every frame. */
const above = new Float32Array(PROBES);

export function constantBackground(pixels: number, level: number): Background {
  return { map: new Float32Array(pixels).fill(level), probes: [], sigma: 0 };
}

export function driftOf({ map, probes, sigma }: Background, frame: ArrayLike<number>): Drift {
  const shifts = probes.map(({ pixels }) => {
    let count = 0;
    for (let i = 0; i < pixels.length; i++) {
      const value = frame[pixels[i]] - map[pixels[i]];
      if (Number.isFinite(value)) above[count++] = value;
    }
    return count > 0 ? darkLevel(above.subarray(0, count), sigma) : 0;
  });
  if (shifts.length < 2) return { offset: shifts[0] ?? 0, gain: 1 };
  const extraGain = clamp((shifts[1] - shifts[0]) / (probes[1].level - probes[0].level), -1, 3);
  return { offset: shifts[0] - extraGain * probes[0].level, gain: 1 + extraGain };
}

/** The offset and the gain of each of several frames that lie back to back. */
export function driftsOf(background: Background, samples: Samples): Float32Array {
  const { length } = background.map;
  const drifts = new Float32Array((2 * samples.length) / length);
  for (let frame = 0; 2 * frame < drifts.length; frame++) {
    const { offset, gain } = driftOf(background, samples.subarray(frame * length, (frame + 1) * length));
    drifts.set([offset, gain], 2 * frame);
  }
  return drifts;
}

export function withoutBackground(background: Background, frame: Plane): Plane {
  const { offset, gain } = driftOf(background, frame.values);
  const values = new Float32Array(frame.values.length);
  for (let i = 0; i < values.length; i++) values[i] = frame.values[i] - offset - gain * background.map[i];
  return { ...frame, values };
}

export function estimateBackground(frames: Plane[], sigma: number, psfWidth: number): Background {
  const { width, height } = frames[0];
  const side = Math.ceil(
    Math.max(
      8,
      CELL_IN_PSF_WIDTHS * psfWidth,
      Math.sqrt(VALUES_PER_CELL.fewest / frames.length),
      Math.sqrt((width * height) / MOST_CELLS),
    ),
  );
  const [across, down] = [width, height].map((length) => Math.max(1, Math.floor(length / side)));
  let background = probed(new Float32Array(width * height), sigma);
  const cells: Plane = { width: across, height: down, values: new Float32Array(across * down) };

  const { fewest, most } = VALUES_PER_CELL;
  const available = Math.floor(width / across) * Math.floor(height / down) * frames.length;
  const perCell = Math.min(available, Math.floor(clamp((fewest * MOST_CELLS) / (across * down), fewest, most)));

  // A slope within a cell reads as a lower level; the second round measures what the first left.
  for (let round = 0; round < ROUNDS; round++) {
    const drifts = frames.map(({ values }) => driftOf(background, values));
    const typicalOffset = mean(drifts.map(({ offset }) => offset));
    const remaining = cellLevels(frames, background, drifts, cells, perCell);
    cells.values = opened({ ...cells, values: cells.values.map((level, i) => level + remaining[i] + typicalOffset) });
    // A map no more uneven than its own noise would only add that noise to every frame.
    const [low, high] = quantiles(cells.values, [0, 1]);
    if (high - low < (FLAT_IN_STANDARD_ERRORS * sigma) / Math.sqrt(perCell)) cells.values.fill(mean(cells.values));
    background = probed(enlarged(cells, width, height), sigma);
  }
  return background;
}

function cellLevels(
  frames: Plane[],
  { map, sigma }: Background,
  drifts: Drift[],
  cells: Plane,
  perCell: number,
): Float32Array {
  const { width, height } = frames[0];
  return cells.values.map((_, cell) => {
    const [i, j] = [cell % cells.width, Math.floor(cell / cells.width)];
    const [left, right] = [i, i + 1].map((edge) => Math.round((edge * width) / cells.width));
    const [top, bottom] = [j, j + 1].map((edge) => Math.round((edge * height) / cells.height));
    const area = (right - left) * (bottom - top);
    const values = new Float32Array(perCell);
    for (let n = 0; n < values.length; n++) {
      const frame = Math.floor((n * frames.length) / values.length);
      // A prime steps through the whole cell without repeating.
      const within = (n * 7919) % area;
      const pixel = (top + Math.floor(within / (right - left))) * width + left + (within % (right - left));
      values[n] = frames[frame].values[pixel] - drifts[frame].offset - drifts[frame].gain * map[pixel];
    }
    return darkLevel(values, sigma);
  });
}

/** A morphological opening: it removes cells raised by structure that is never dark, and keeps slopes. */
function opened({ width, height, values }: Plane): Float32Array {
  const extreme = (pick: typeof Math.min, at: (x: number, y: number) => number) => (x: number, y: number) => {
    let best = at(x, y);
    for (let i = 0; i < 9; i++) best = pick(best, at(x + (i % 3) - 1, y + Math.floor(i / 3) - 1));
    return best;
  };
  const eroded = extreme(Math.min, (x, y) => values[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)]);
  const dilated = extreme(Math.max, eroded);
  return values.map((_, i) => dilated(i % width, Math.floor(i / width)));
}

/** Bilinear between the centres of the cells, and carried on straight beyond the outer ones. */
function enlarged(cells: Plane, width: number, height: number): Float32Array {
  const axis = (pixels: number, count: number): { first: number; second: number; share: number }[] =>
    Array.from({ length: pixels }, (_, pixel) => {
      const place = ((pixel + 0.5) * count) / pixels - 0.5;
      const first = clamp(Math.floor(place), 0, Math.max(0, count - 2));
      return { first, second: Math.min(first + 1, count - 1), share: place - first };
    });
  const columns = axis(width, cells.width);
  const map = new Float32Array(width * height);
  for (const [y, row] of axis(height, cells.height).entries()) {
    const line = Float32Array.from({ length: cells.width }, (_, x) => {
      const [upper, lower] = [row.first, row.second].map((j) => cells.values[j * cells.width + x]);
      return upper + row.share * (lower - upper);
    });
    for (let x = 0; x < width; x++) {
      const { first, second, share } = columns[x];
      map[y * width + x] = line[first] + share * (line[second] - line[first]);
    }
  }
  return map;
}

function probed(map: Float32Array, sigma: number): Background {
  const random = seededRandom(0);
  const count = Math.min(map.length, 2 * PROBES);
  const pixels = Int32Array.from({ length: count }, (_, i) => (count === map.length ? i : random.integer(map.length)));
  pixels.sort((a, b) => map[a] - map[b]);
  const group = (some: Int32Array): Background['probes'][number] => ({
    pixels: some,
    level: mean(Array.from(some, (i) => map[i])),
  });
  const third = Math.ceil(count / 3);
  const [dim, bright] = [group(pixels.slice(0, third)), group(pixels.slice(-third))];
  // A gain can be told from an offset only where the map stands well out of the noise.
  return {
    map,
    sigma,
    probes: bright.level - dim.level > 2 * sigma ? [dim, bright] : [group(pixels.filter((_, i) => i % 2 === 0))],
  };
}
