import { measuredPsf, type Psf } from '../../src/core/psf.ts';
import { centred } from '../../src/core/psf-moves.ts';
import { trailWeights } from '../../src/core/psf-shapes.ts';
import { cropped, type Weights } from '../../src/core/psf-weights.ts';
import type { Point } from '../../src/core/view.ts';

/** A drawing. Its points run from −1 to 1 across the pad, so that another size scales it. */
export interface Sketch {
  /** Odd, in pixels. */
  size: number;
  strokes: Point[][];
}

const DOTS_PER_PIXEL = 8;

/** Pixels from the middle of the pad to where the pen stops, which leaves room for its width. */
export function penReach(size: number): number {
  return (size >> 1) - 1;
}

/** Ink is even along a stroke, and a dot has as much as one pixel of it. */
export function weightsOfSketch({ size, strokes }: Sketch): Weights {
  const dots = strokes.flatMap((stroke) => {
    const path = stroke.map(({ x, y }) => ({ x: x * penReach(size), y: y * penReach(size) }));
    const along = dotsAlong(path);
    return along.length < DOTS_PER_PIXEL ? new Array<Point>(DOTS_PER_PIXEL).fill(path[0]) : along;
  });
  return trailWeights(size, dots);
}

function dotsAlong(path: Point[]): Point[] {
  const dots: Point[] = [];
  let ahead = 0.5 / DOTS_PER_PIXEL;
  for (const [i, to] of path.slice(1).entries()) {
    const from = path[i];
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    for (; ahead < length; ahead += 1 / DOTS_PER_PIXEL) {
      dots.push({ x: from.x + ((to.x - from.x) * ahead) / length, y: from.y + ((to.y - from.y) * ahead) / length });
    }
    ahead -= length;
  }
  return dots;
}

/** Centred, since where on the pad it was drawn should not move the picture. Null while the pad is blank. */
export function psfOfSketch(sketch: Sketch): Psf | null {
  return sketch.strokes.length > 0 ? centred(measuredPsf(cropped(weightsOfSketch(sketch)), 'The drawing')) : null;
}
