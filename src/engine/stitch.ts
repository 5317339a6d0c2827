import type { Region } from '../core/stack.ts';
import { clamp } from '../core/statistics.ts';
import { FEATHER, type Tile, widened } from './tiles.ts';

type Size = Pick<Region, 'width' | 'height'>;

/**
 * Takes rows of restored tiles from the top down, frame after frame, and gives the rows of pixels that are then final.
 * A PSF with zeros in its spectrum lets a tile's edge be felt far inside, so neighbours fade into each other.
 */
export function createStitcher(frame: Size): (row: Tile[], pieces: Float32Array[]) => Float32Array {
  let unfinished = new Float32Array();
  return (row, pieces) => {
    const { top, height } = widened(row[0].kept, FEATHER, frame);
    const band = new Float32Array(frame.width * height);
    band.set(unfinished);
    for (const [i, { region, kept }] of row.entries()) {
      const { left, width } = widened(kept, FEATHER, frame);
      const across = ramp(left, width, kept.left, kept.width, frame.width);
      for (const [y, down] of ramp(top, height, kept.top, kept.height, frame.height).entries()) {
        const [from, to] = [(top + y - region.top) * region.width + left - region.left, y * frame.width + left];
        for (let x = 0; x < width; x++) band[to + x] += down * across[x] * pieces[i][from + x];
      }
    }
    const isLast = row[0].kept.top + row[0].kept.height === frame.height;
    const final = frame.width * (isLast ? height : height - 2 * FEATHER);
    unfinished = band.slice(final);
    return band.subarray(0, final);
  };
}

/** A tile's weight along one axis. Those of neighbours add up to 1. */
function ramp(first: number, count: number, start: number, length: number, whole: number): Float32Array {
  const past = (seam: number, place: number): number => clamp(0.5 + (place + 0.5 - seam) / (2 * FEATHER), 0, 1);
  return Float32Array.from({ length: count }, (_, i) => {
    const end = start + length;
    return (start === 0 ? 1 : past(start, first + i)) - (end === whole ? 0 : past(end, first + i));
  });
}
