// JPEG codes each 8 x 8 block alone, so its errors show as steps between blocks, even where it has erased the noise.
import type { Plane } from '../core/stack.ts';
import { mean, median } from '../core/statistics.ts';

export interface Blockiness {
  /** The mean square of the steps at the edges of blocks, beyond that of steps anywhere. */
  variance: number;
  /** How many times stronger the edges are than other places, in the direction where that is less. */
  contrast: number;
}

const PERIOD = 8;
/** The third difference answers a unit step with 2. */
const RESPONSE = 4;

/** The patches must lie a multiple of 8 pixels apart. The grid may be anywhere, as it is after a turn or a crop. */
export function blockinessOf(patches: Plane[]): Blockiness {
  const directions = [true, false].map((isAcross) => {
    const energies = energiesByPhase(patches, isAcross);
    const [edge, elsewhere] = [Math.max(...energies), median(energies)];
    return { variance: (edge - elsewhere) / RESPONSE || 0, contrast: edge / elsewhere || 1 };
  });
  return {
    variance: mean(directions.map(({ variance }) => variance)),
    contrast: Math.min(...directions.map(({ contrast }) => contrast)),
  };
}

/** From mean magnitudes, since a few sharp edges of the picture itself would rule a mean square. */
function energiesByPhase(patches: Plane[], isAcross: boolean): number[] {
  const [totals, counts] = [new Float64Array(PERIOD), new Float64Array(PERIOD)];
  for (const { width, height, values } of patches) {
    const [step, length, pitch, lines] = isAcross ? [1, width, width, height] : [width, height, 1, width];
    // Whole periods only, so that every phase sees the same picture.
    const places = PERIOD * Math.floor((length - 3) / PERIOD);
    for (let line = 0; line < lines; line++) {
      for (let place = 0, i = line * pitch; place < places; place++, i += step) {
        const size = Math.abs(values[i] - 3 * values[i + step] + 3 * values[i + 2 * step] - values[i + 3 * step]);
        if (!Number.isFinite(size)) continue;
        totals[place % PERIOD] += size;
        counts[place % PERIOD]++;
      }
    }
  }
  return Array.from(totals, (total, phase) => (Math.PI / 2) * (total / counts[phase]) ** 2);
}
