// A table of the Airy pattern's integral from its top left corner gives any pixel's share, for any width and
// position, from the pixel's four corners.
import type { gaussianPainter } from '../../core/normal.ts';
import { airyWeights } from '../../core/psf-shapes.ts';
import { remembered } from '../../core/remembered.ts';
import { clamp } from '../../core/statistics.ts';

/** The Gaussian that resembles an Airy pattern has σ = 0.21 λ / NA (Zhang et al., Applied Optics 2007). */
const SIGMA_PER_WAVELENGTH = 0.21;
const CELLS_PER_SIGMA = 12;

const integralTable = remembered((cellsPerSigma: number) => {
  const optics = { numericalAperture: 1, wavelengthNm: cellsPerSigma / SIGMA_PER_WAVELENGTH, pixelSizeNm: 1 };
  const { width: cells, values } = airyWeights(optics);
  // One spare row and column let the far edge be interpolated like any other place.
  const stride = cells + 2;
  const table = new Float64Array(stride * stride);
  for (let j = 0; j < cells; j++) {
    for (let i = 0, row = 0; i < cells; i++) {
      row += values[j * cells + i];
      table[(j + 1) * stride + i + 1] = table[j * stride + i + 1] + row;
    }
  }
  const total = table[cells * stride + cells];
  return { cells, stride, table: table.map((value) => value / total) };
});

/** As `gaussianPainter`, for an Airy pattern out to its fourth dark ring. */
export function airyPainter(values: Float32Array, width: number, height: number): ReturnType<typeof gaussianPainter> {
  const { cells, stride, table } = integralTable(CELLS_PER_SIGMA);
  const [columns, fractions] = [new Int32Array(width + 1), new Float64Array(width + 1)];
  const above = new Float64Array(width + 1);
  return (x, y, sigma, total, sigmaDown = sigma) => {
    const [scale, scaleDown] = [CELLS_PER_SIGMA / sigma, CELLS_PER_SIGMA / sigmaDown];
    const [reach, reachDown] = [cells / 2 / scale, cells / 2 / scaleDown];
    const left = Math.max(0, Math.floor(x - reach));
    const right = Math.min(width, Math.ceil(x + reach));
    const top = Math.max(0, Math.floor(y - reachDown));
    const bottom = Math.min(height, Math.ceil(y + reachDown));
    for (let i = left; i <= right; i++) {
      const place = clamp((i - x + reach) * scale, 0, cells);
      columns[i] = place;
      fractions[i] = place - columns[i];
    }
    for (let j = top; j <= bottom; j++) {
      const place = clamp((j - y + reachDown) * scaleDown, 0, cells);
      const row = Math.floor(place);
      for (let i = left, before = 0; i <= right; i++) {
        const at = row * stride + columns[i];
        const upper = table[at] + fractions[i] * (table[at + 1] - table[at]);
        const lower = table[at + stride] + fractions[i] * (table[at + stride + 1] - table[at + stride]);
        const corner = upper + (place - row) * (lower - upper);
        const strip = corner - above[i];
        if (i > left && j > top) values[(j - 1) * width + i - 1] += total * (strip - before);
        above[i] = corner;
        before = strip;
      }
    }
  };
}
