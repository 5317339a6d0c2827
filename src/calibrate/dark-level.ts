const ITERATIONS = 8;
/** The half-width of the window, in deviations of the noise. */
const REACH = 2.2;
/** A tenth of normal noise lies this many deviations below its mean, and some slack for a short list. */
const HIGHEST_ABOVE_DECILE = 1.28 + 0.25;
const BINS = 64;
const BINS_PER_SIGMA = 4;
/** Values sorted to find where the histogram should lie. */
const SCOUTS = 61;

// This runs for every frame, so nothing long is sorted and nothing is allocated.
const scouts = new Float32Array(SCOUTS);
const counts = new Float64Array(BINS);
const sums = new Float64Array(BINS);

/**
 * The level of the pixels that no source lights: the first peak of the histogram, climbed from below by mean shift.
 * Sources only add light, so a mean or a median would be too high.
 */
export function darkLevel(values: Float32Array, sigma: number): number {
  for (let i = 0; i < SCOUTS; i++) scouts[i] = values[Math.floor(((i + 0.5) * values.length) / SCOUTS)];
  scouts.sort();
  const origin = scouts[Math.floor(SCOUTS / 10)];

  // From here on, values are in deviations from the origin. The end bins take all that lies beyond them.
  counts.fill(0);
  sums.fill(0);
  for (let i = 0; i < values.length; i++) {
    const value = (values[i] - origin) / sigma;
    const bin = Math.min(BINS - 1, Math.max(0, value * BINS_PER_SIGMA + BINS / 2)) | 0;
    counts[bin]++;
    sums[bin] += value;
  }
  const quantile = (share: number): number => {
    let bin = 0;
    for (let seen = counts[0]; seen < share * values.length; seen += counts[bin]) bin++;
    return bin === 0 || bin === BINS - 1 ? (bin - BINS / 2) / BINS_PER_SIGMA : sums[bin] / counts[bin];
  };

  const decile = quantile(0.1);
  let level = Math.min(decile + 1, quantile(0.5));
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    let shift = 0;
    let total = 0;
    for (let bin = 1; bin < BINS - 1; bin++) {
      const offset = (sums[bin] / counts[bin] - level) / REACH;
      if (!(Math.abs(offset) < 1)) continue;
      const weight = counts[bin] * (1 - offset * offset) ** 2;
      shift += weight * offset;
      total += weight;
    }
    if (total > 0) level += (REACH * shift) / total;
  }
  return origin + sigma * Math.min(level, decile + HIGHEST_ABOVE_DECILE);
}
