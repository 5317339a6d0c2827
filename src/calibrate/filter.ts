import type { Plane } from '../core/stack.ts';

/** A separable correlation with `taps`, where they fit: the result is `taps.length − 1` smaller each way. */
export function filterInside(plane: Plane, taps: number[]): Plane {
  return filterAndTranspose(filterAndTranspose(plane, taps), taps);
}

function filterAndTranspose({ width, height, values }: Plane, taps: number[]): Plane {
  const kept = Math.max(0, width - taps.length + 1);
  const weights = Float64Array.from(taps);
  const result = new Float32Array(kept * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < kept; x++) {
      let total = 0;
      for (let k = 0; k < weights.length; k++) total += weights[k] * values[y * width + x + k];
      result[x * height + y] = total;
    }
  }
  return { width: height, height: kept, values: result };
}
