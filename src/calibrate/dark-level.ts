const ITERATIONS = 8;
/** The half-width of the window, in deviations of the noise. */
const REACH = 2.2;
/** A tenth of normal noise lies this many deviations below its mean, and some slack for a short list. */
const HIGHEST_ABOVE_DECILE = 1.28 + 0.25;

/**
 * The level of the pixels that no source lights: the first peak of the histogram, climbed from below by mean shift.
 * Sources only add light, so a mean or a median would be too high. Sorts `values`.
 */
export function darkLevel(values: Float32Array, sigma: number): number {
  values.sort();
  const decile = values[Math.floor(values.length / 10)];
  const reach = REACH * sigma;
  let level = Math.min(decile + sigma, values[values.length >> 1]);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    let [shift, total] = [0, 0];
    for (let i = 0; i < values.length && values[i] < level + reach; i++) {
      const offset = (values[i] - level) / reach;
      if (offset <= -1) continue;
      const weight = (1 - offset * offset) ** 2;
      shift += weight * offset;
      total += weight;
    }
    if (total > 0) level += (reach * shift) / total;
  }
  return Math.min(level, decile + HIGHEST_ABOVE_DECILE * sigma);
}
