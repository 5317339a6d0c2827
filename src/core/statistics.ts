/** The deviation of a normal distribution is this times its median absolute deviation. */
const DEVIATIONS_PER_MAD = 1.4826;

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** A long list is thinned first, which is plenty for an estimate. */
export function quantiles(values: ArrayLike<number>, shares: number[]): number[] {
  const count = Math.min(values.length, 50_021);
  const sorted = new Float64Array(count);
  for (let i = 0; i < count; i++) sorted[i] = values[Math.floor((i * values.length) / count)];
  sorted.sort();
  return shares.map((share) => {
    const place = share * (count - 1);
    const below = sorted[Math.floor(place)];
    return below + (place % 1) * (sorted[Math.ceil(place)] - below);
  });
}

export function median(values: ArrayLike<number>): number {
  return quantiles(values, [0.5])[0];
}

/** The standard deviation of the bulk of the values, whatever their outliers. */
export function robustDeviation(values: ArrayLike<number>): number {
  const centre = median(values);
  return DEVIATIONS_PER_MAD * median(new Float64Array(values).map((value) => Math.abs(value - centre)));
}

/** The weighted least-squares line, and the standard error of its slope if the weights are inverse variances. */
export function fitLine(points: { x: number; y: number; weight: number }[]): {
  intercept: number;
  slope: number;
  slopeError: number;
} {
  const total = (term: (x: number, y: number) => number): number =>
    sum(points.map(({ x, y, weight }) => weight * term(x, y)));
  const [meanX, meanY] = [total((x) => x) / total(() => 1), total((_, y) => y) / total(() => 1)];
  const spread = total((x) => (x - meanX) ** 2);
  const slope = spread > 0 ? total((x, y) => (x - meanX) * (y - meanY)) / spread : 0;
  return { intercept: meanY - slope * meanX, slope, slopeError: 1 / Math.sqrt(spread) };
}

export function significant(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function meanSquaredDifference(a: Float32Array, b: ArrayLike<number>): number {
  const differences = a.map((value, i) => value - b[i]);
  return dot(differences, differences) / differences.length;
}

export function psnr(meanSquaredError: number, peak: number): number {
  return 10 * Math.log10((peak * peak) / meanSquaredError);
}
