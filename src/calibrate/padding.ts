// Padding is exactly flat and ends more abruptly than any blurred thing can. Crushed shadows and a noise-free
// background are flat too, but the picture rises from them gradually.
import { type StoredFrame, spread } from './stored-frames.ts';

interface Tally {
  edges: number;
  abrupt: number;
}

const LINES = 48;
const MOST_PIXELS = 2 ** 19;
/** The least length, both ways, of a flat stretch. One at the frame's border may be thinner. */
const FLAT = 8;
/** The picture must go on for this long, which a stroke of text or a point's blur does not. */
const BEYOND = 24;
const STEP_IN_DEVIATIONS = 4;
const FEWEST_EDGES = 4;
const ABRUPT_SHARE = 0.6;

/** `isNoisy` allows one blended pixel at an edge, as interpolation leaves; without noise, a narrow blur looks the same. */
export function findPadding(frames: StoredFrame[], noise: number, isNoisy: boolean): number | null {
  const tallies = new Map<number, Tally[]>();
  for (const frame of frames) {
    const lines = Math.min(LINES, Math.ceil(MOST_PIXELS / (frames.length * (frame.width + frame.height))));
    for (const direction of [0, 1]) {
      for (const { value, beyond } of edgesIn(frame, direction === 0, lines)) {
        const pair = tallies.get(value) ?? [0, 1].map(() => ({ edges: 0, abrupt: 0 }));
        tallies.set(value, pair);
        pair[direction].edges++;
        if (isAbrupt(value, beyond, noise, isNoisy)) pair[direction].abrupt++;
      }
    }
  }
  const abrupt = ([across, down]: Tally[]) => across.abrupt + down.abrupt;
  const found = [...tallies].filter(([, pair]) => abrupt(pair) >= FEWEST_EDGES && endsAbruptly(pair));
  return found.sort(([, a], [, b]) => abrupt(b) - abrupt(a))[0]?.[0] ?? null;
}

/** The ends of the flat stretches along some rows or columns: their value, and the pixels that lead away. */
function edgesIn({ width, height, values }: StoredFrame, isAcross: boolean, count: number) {
  const [step, length, pitch, lines] = isAcross ? [1, width, width, height] : [width, height, 1, width];
  const edges: { value: number; beyond: Float64Array }[] = [];
  const pixels = new Float64Array(length);
  for (const line of spread(Math.min(count, lines), lines)) {
    for (let i = 0; i < length; i++) pixels[i] = values[line * pitch + i * step];
    const inward = line < lines / 2 ? pitch : -pitch;
    for (let start = 0, end = 1; start < length; start = end++) {
      const value = pixels[start];
      while (end < length && pixels[end] === value) end++;
      if (end - start < FLAT && start > 0 && end < length) continue;
      const middle = line * pitch + ((start + end) >> 1) * step;
      let depth = 1;
      while (depth < FLAT && values[middle + depth * inward] === value) depth++;
      if (depth < FLAT || !Number.isFinite(value)) continue;
      const sides = [pixels.slice(end, end + BEYOND), pixels.slice(Math.max(0, start - BEYOND), start).reverse()];
      for (const beyond of sides) if (beyond.length >= BEYOND / 2) edges.push({ value, beyond });
    }
  }
  return edges;
}

function isAbrupt(value: number, beyond: Float64Array, noise: number, isNoisy: boolean): boolean {
  const isPicture =
    beyond.filter((other) => other === value).length < beyond.length / 4 &&
    beyond.subarray(2, FLAT + 2).some((other) => other !== beyond[2]);
  const jumpsTo = (i: number) =>
    Math.abs(beyond[i] - value) > Math.max(STEP_IN_DEVIATIONS * noise, 2 * Math.abs(beyond[i + 3] - beyond[i]));
  return isPicture && (jumpsTo(0) || (isNoisy && jumpsTo(1)));
}

/** In each direction that has a fair part of the edges: straight motion leaves those along it sharp. */
function endsAbruptly(pair: Tally[]): boolean {
  const all = pair[0].edges + pair[1].edges;
  return pair.every(({ edges, abrupt }) => edges < all / 5 || abrupt >= ABRUPT_SHARE * edges);
}
