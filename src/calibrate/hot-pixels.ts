import { median } from '../core/statistics.ts';
import { meanFrame, type StoredFrame } from './stored-frames.ts';

const FEWEST_FRAMES = 5;
/** In deviations of the noise. Below this a pixel cannot pass for a spot. */
const LEAST_EXCESS = 1.5;
/** The narrowest spot stands about 2.7 times further above its neighbours than they differ among themselves. */
const LEAST_SHARPNESS = 3;

/** How much each pixel that always glows stands above its neighbours; zero for the others. */
export function hotPixelMap(frames: StoredFrame[], noise: number): Float32Array {
  const { width, height } = frames[0];
  const excesses = new Float32Array(width * height);
  if (frames.length < FEWEST_FRAMES) return excesses;
  const means = meanFrame(frames);
  const typical = (pixel: number): number => median(frames.map(({ values }) => values[pixel]));

  for (let pixel = 0; pixel < means.length; pixel++) {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    if (means[pixel] - means[x > 0 ? pixel - 1 : pixel + 1] < (LEAST_EXCESS * noise) / 2) continue;
    const around = [-1, 0, 1].flatMap((dy) =>
      [-1, 0, 1].flatMap((dx) =>
        (dx || dy) && x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height ? pixel + dy * width + dx : [],
      ),
    );
    if (around.some((other) => means[other] > means[pixel])) continue;
    // Without the extremes, which may be hot or dead themselves.
    const levels = around
      .map(typical)
      .sort((a, b) => a - b)
      .slice(1, -1);
    const excess = typical(pixel) - median(levels);
    if (excess > LEAST_EXCESS * noise && excess > LEAST_SHARPNESS * (levels[levels.length - 1] - levels[0]))
      excesses[pixel] = excess;
  }
  return excesses;
}
