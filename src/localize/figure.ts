// The rendered picture in colour with a scale bar, to look at rather than to measure.
import { interpolateInferno } from 'd3-scale-chromatic';
import type { Field, Localizations } from '../core/localizations.ts';
import { quantiles } from '../core/statistics.ts';
import { encodePng } from '../formats/png.ts';
import { PAPER_ZOOM, renderBands, renderedSize } from './render.ts';
import { drawScaleBar } from './scale-bar.ts';

/** The figure is held whole, so a larger field gets a coarser grid. */
const MAX_SIDE = 5120;
/** This share of the pixels that hold anything stays below the brightest colour. */
const WHITE_POINT = 0.995;

export function renderFigure(table: Localizations, field: Field, zoom = PAPER_ZOOM): Promise<Uint8Array> {
  const fitting = Math.min(zoom, MAX_SIDE / Math.max(field.width, field.height));
  const { width, height, pixelSizeNm } = renderedSize(field, fitting);
  const values = new Float32Array(width * height);
  let at = 0;
  for (const band of renderBands(table, field, fitting)) {
    values.set(band, at);
    at += band.length;
  }
  const scale = 255 / whitePoint(values);
  const levels = new Uint8ClampedArray(values.length);
  for (let i = 0; i < values.length; i++) levels[i] = values[i] * scale;

  const planes = [1, 3, 5].map((digit) => {
    const colours = Uint8Array.from({ length: 256 }, (_, level) =>
      Number.parseInt(interpolateInferno(level / 255).slice(digit, digit + 2), 16),
    );
    const plane = new Uint8Array(levels.length);
    for (let i = 0; i < levels.length; i++) plane[i] = colours[levels[i]];
    drawScaleBar(plane, width, height, pixelSizeNm);
    return plane;
  });
  return encodePng({ width, height, depth: 8, planes });
}

function whitePoint(values: Float32Array): number {
  const lit = new Float32Array(values.length);
  let count = 0;
  for (const value of values) if (value > 0) lit[count++] = value;
  return count > 0 ? quantiles(lit.subarray(0, count), [WHITE_POINT])[0] : 1;
}
