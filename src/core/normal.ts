/** The standard normal distribution's share below z, to within 1e-7 (Abramowitz and Stegun 26.2.17). */
export function normalCdf(z: number): number {
  const t = 1 / (1 + 0.2316419 * Math.abs(z));
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = (series * Math.exp(-0.5 * z * z)) / Math.sqrt(2 * Math.PI);
  return z < 0 ? tail : 1 - tail;
}

/** A Gaussian is cut off at this many deviations, and what is left is scaled to sum to 1. */
export const GAUSSIAN_REACH = 4;

const TAIL = normalCdf(-GAUSSIAN_REACH);

function shareBelow(distance: number, sigma: number): number {
  if (distance <= -GAUSSIAN_REACH * sigma) return 0;
  return distance >= GAUSSIAN_REACH * sigma ? 1 : (normalCdf(distance / sigma) - TAIL) / (1 - 2 * TAIL);
}

/**
 * Makes a function that adds a Gaussian, integrated over each pixel, to an image of `width` by `height`.
 * Lengths are in pixels from the image's outer corner. With a `sigma` of 0, all goes to one pixel.
 */
export function gaussianPainter(
  values: Float32Array,
  width: number,
  height: number,
): (x: number, y: number, sigma: number, total: number, sigmaDown?: number) => void {
  const across = new Float64Array(width);
  return (x, y, sigma, total, sigmaDown = sigma) => {
    const reach = GAUSSIAN_REACH * sigma;
    const left = Math.max(0, Math.floor(x - reach));
    const right = Math.min(width - 1, Math.floor(x + reach));
    const top = Math.max(0, Math.floor(y - GAUSSIAN_REACH * sigmaDown));
    const bottom = Math.min(height - 1, Math.floor(y + GAUSSIAN_REACH * sigmaDown));
    for (let i = left, before = shareBelow(left - x, sigma); i <= right; i++) {
      across[i] = shareBelow(i + 1 - x, sigma) - before;
      before += across[i];
    }
    for (let j = top, before = shareBelow(top - y, sigmaDown); j <= bottom; j++) {
      const share = shareBelow(j + 1 - y, sigmaDown) - before;
      before += share;
      for (let i = left; i <= right; i++) values[j * width + i] += total * share * across[i];
    }
  };
}
