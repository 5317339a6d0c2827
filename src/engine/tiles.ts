// Which parts of a frame are restored at a time, when it is too large to take whole.
import { type Kernel, kernelRadius } from '../core/psf.ts';
import type { Region } from '../core/stack.ts';
import { clamp } from '../core/statistics.ts';
import type { Point } from '../core/view.ts';

type Size = Pick<Region, 'width' | 'height'>;

/** A tile is restored as any crop would be. Near its edges that is less sure, so little beyond `kept` is used. */
export interface Tile {
  region: Region;
  kept: Region;
}

/** With the widest margin its buffers are a fifth of what every device can bind, and no dispatch is long. */
export const TILE_SIDE = 2304;

/** `side`, or less after the GPU has run out of memory. */
export function sideWithin({ memoryShare }: { memoryShare: number }, side = TILE_SIDE): number {
  return Math.min(side, Math.round(TILE_SIDE * Math.sqrt(memoryShare)));
}

/** Tiles are blended over this many pixels on each side of a seam. */
export const FEATHER = 24;

export function wholeOf({ width, height }: Size): Region {
  return { left: 0, top: 0, width, height };
}

export function isWhole(region: Size, frame: Size): boolean {
  return region.width === frame.width && region.height === frame.height;
}

/** Rows of tiles, all of one size. */
export function tilesOf(frame: Size, kernel: Kernel, side = TILE_SIDE): Tile[][] {
  if (frame.width * frame.height <= side * side) return [[{ region: wholeOf(frame), kept: wholeOf(frame) }]];
  const overlap = Math.min(2 * FEATHER + 6 * kernelRadius(kernel), Math.floor(side / 4));
  const spans = (whole: number): { start: number; length: number; from: number; to: number }[] => {
    const count = Math.max(1, Math.ceil((whole - 2 * overlap) / (side - 2 * overlap)));
    const length = Math.ceil((whole - 2 * overlap) / count) + 2 * overlap;
    const startOf = (i: number): number => Math.round((i * (whole - length)) / (count - 1 || 1));
    const seam = (i: number): number => (i === 0 ? 0 : i === count ? whole : startOf(i) + overlap);
    return Array.from({ length: count }, (_, i) => ({ start: startOf(i), length, from: seam(i), to: seam(i + 1) }));
  };
  return spans(frame.height).map((down) =>
    spans(frame.width).map((across) => ({
      region: { left: across.start, top: down.start, width: across.length, height: down.length },
      kept: { left: across.from, top: down.from, width: across.to - across.from, height: down.to - down.from },
    })),
  );
}

/** About `side` square around `centre`. It moves in steps, so that a small pan computes nothing. */
export function windowOf(frame: Size, centre: Point, side: number): Region {
  if (frame.width * frame.height <= 1.5 * side * side) return wholeOf(frame);
  const step = Math.ceil(side / 4);
  const span = (whole: number, middle: number): number[] => {
    const length = Math.min(whole, side);
    return [clamp(step * Math.round((middle - length / 2) / step), 0, whole - length), length];
  };
  const [[left, width], [top, height]] = [span(frame.width, centre.x), span(frame.height, centre.y)];
  return { left, top, width, height };
}

/** `region` and what lies within `reach` of it. */
export function widened({ left, top, width, height }: Region, reach: number, frame: Size): Region {
  const [x, y] = [Math.max(0, left - reach), Math.max(0, top - reach)];
  const [right, bottom] = [Math.min(frame.width, left + width + reach), Math.min(frame.height, top + height + reach)];
  return { left: x, top: y, width: right - x, height: bottom - y };
}

/** `inner` in the coordinates of `outer`. */
export function within(inner: Region, outer: Region): Region {
  return { ...inner, left: inner.left - outer.left, top: inner.top - outer.top };
}
