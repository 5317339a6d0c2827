// The BD²N² paper's picture: on a finer grid, a Gaussian of each point's uncertainty that sums to 1.
import type { Field, Localizations } from '../core/localizations.ts';
import { GAUSSIAN_REACH, gaussianPainter } from '../core/normal.ts';
import { writeFloatTiff } from '../formats/tiff/write.ts';

/** Grid pixels to a camera pixel, along each axis. */
export const PAPER_ZOOM = 10;
const BAND_PIXELS = 2 ** 20;

export function renderedSize(field: Field, zoom: number): { width: number; height: number; pixelSizeNm: number } {
  const [width, height] = [Math.ceil(field.width * zoom), Math.ceil(field.height * zoom)];
  return { width, height, pixelSizeNm: field.pixelSizeNm / zoom };
}

/** In camera pixels. A failed fit can claim any uncertainty, and would take as long to draw as the whole picture. */
export function drawnSigma(uncertaintyNm: number, pixelSizeNm: number): number {
  return uncertaintyNm > 0 ? Math.min(1, uncertaintyNm / pixelSizeNm) : 0;
}

/** The picture from the top, in bands of whole rows. Its values are localizations to a pixel. */
export function* renderBands(table: Localizations, field: Field, zoom = PAPER_ZOOM): Generator<Float32Array> {
  const { width, height, pixelSizeNm } = renderedSize(field, zoom);
  const bandHeight = Math.ceil(BAND_PIXELS / width);
  const bands = Math.ceil(height / bandHeight);
  const sigmaOf = (row: number) => zoom * drawnSigma(table.uncertainty[row], field.pixelSizeNm);
  const bandAt = (row: number, deviations: number) =>
    Math.floor((table.y[row] / pixelSizeNm + deviations * sigmaOf(row)) / bandHeight);

  // Each band has a linked list of the rows that it draws next. A row that reaches further moves to the next list.
  const first = new Int32Array(bands + 1).fill(-1);
  const next = new Int32Array(table.count);
  const enlist = (row: number, band: number): void => {
    next[row] = first[band];
    first[band] = row;
  };
  for (let row = 0; row < table.count; row++) {
    const band = Math.max(0, bandAt(row, -GAUSSIAN_REACH));
    if (band < bands) enlist(row, band);
  }
  for (let band = 0; band < bands; band++) {
    const top = band * bandHeight;
    const values = new Float32Array(width * Math.min(bandHeight, height - top));
    const paint = gaussianPainter(values, width, values.length / width);
    for (let row = first[band]; row >= 0; ) {
      const following = next[row];
      paint(table.x[row] / pixelSizeNm, table.y[row] / pixelSizeNm - top, sigmaOf(row), 1);
      if (bandAt(row, GAUSSIAN_REACH) > band) enlist(row, band + 1);
      row = following;
    }
    yield values;
  }
}

/** The bytes of a float TIFF that knows its pixel size. */
export function renderTiff(table: Localizations, field: Field, zoom = PAPER_ZOOM): AsyncGenerator<Uint8Array> {
  const layout = { ...renderedSize(field, zoom), frames: 1, depth: 1, channels: 1 };
  return writeFloatTiff(layout, renderBands(table, field, zoom));
}
