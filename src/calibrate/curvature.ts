// Whether detail is made of bright round spots, from its curvature. With k₁ and k₂ the principal curvatures, counted
// positive on a peak, k₁k₂(k₁ + k₂) is large on a spot, nil on edges and ridges, negative in a pit, and averages
// to nothing in noise.
import type { Plane } from '../core/stack.ts';
import { dot, mean, median } from '../core/statistics.ts';
import { filterInside } from './filter.ts';
import { joined } from './sample.ts';

export interface Curvature {
  /** Weighted by the cube of the curvature: 0.46 for separate Gaussian spots, and about 0.2 for a crowd of them. */
  roundness: number;
  /** The same of the places that stand well out of the rest. Null if there are none. */
  standingOut: number | null;
  /** The root mean square of the curvature over that of the values: about 1 if there is nothing coarser. */
  share: number;
}

const SMOOTHING = [1, 4, 6, 4, 1].map((tap) => tap / 16);
const OUTSTANDING_IN_MEDIANS = 4.5;
/** Fewer places than this may be chance. */
const FEWEST_PLACES = 4;

/** `frames` each hold patches of one size. */
export function curvatureOf(frames: Plane[][]): Curvature {
  const smooth = frames.map((patches) => patches.map((patch) => filterInside(patch, SMOOTHING)));
  const all = smooth.flat();
  const count = all.length * Math.max(0, all[0].width - 2) * Math.max(0, all[0].height - 2);
  const [sizes, spots, traces] = [0, 1, 2].map(() => new Float64Array(count));
  let n = 0;
  for (const { width, height, values: v } of all) {
    for (let y = 1; y < height - 1; y++) {
      for (let i = y * width + 1; i < (y + 1) * width - 1; i++, n++) {
        const xx = 2 * v[i] - v[i - 1] - v[i + 1];
        const yy = 2 * v[i] - v[i - width] - v[i + width];
        const xy = (v[i - width - 1] + v[i + width + 1] - v[i - width + 1] - v[i + width - 1]) / 4;
        sizes[n] = Math.sqrt(xx * xx + yy * yy + 2 * xy * xy);
        spots[n] = (xx + yy) * (xx * yy - xy * xy);
        traces[n] = xx + yy;
      }
    }
  }
  const roundnessAbove = (least: number): number | null => {
    let [round, total, places] = [0, 0, 0];
    for (let i = 0; i < count; i++) {
      if (sizes[i] <= least) continue;
      places++;
      round += spots[i];
      total += sizes[i] * sizes[i] * sizes[i];
    }
    return places >= FEWEST_PLACES ? round / total : null;
  };
  const typical = median(sizes.filter((_, i) => i % 13 === 0));
  return {
    roundness: roundnessAbove(0) ?? 0,
    standingOut: roundnessAbove(OUTSTANDING_IN_MEDIANS * typical),
    share: Math.sqrt(dot(traces, traces) / count / mean(smooth.map(varianceOf))) || 0,
  };
}

function varianceOf(patches: Plane[]): number {
  const values = joined(patches);
  const centre = mean(values);
  for (let i = 0; i < values.length; i++) values[i] -= centre;
  return dot(values, values) / values.length;
}

/** Half the size, each pixel the sum of four. */
export function halved({ width, height, values }: Plane): Plane {
  const half = { width: width >> 1, height: height >> 1, values: new Float32Array((width >> 1) * (height >> 1)) };
  for (let y = 0, n = 0; y < half.height; y++) {
    for (let x = 0, i = 2 * y * width; x < half.width; x++, i += 2) {
      half.values[n++] = values[i] + values[i + 1] + values[i + width] + values[i + width + 1];
    }
  }
  return half;
}
