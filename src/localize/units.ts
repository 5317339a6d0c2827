import type { Localizations } from '../core/localizations.ts';
import type { Camera } from './table.ts';

/** What turned the fit's pixels and counts into a table's nanometres and photons. */
export interface Units extends Camera {
  pixelSizeNm: number;
}

/** The table that the same fit gives under another pixel size or camera. Columns that do not change are shared. */
export function converted(table: Localizations, from: Units, to: Units): Localizations {
  const [length, light] = [to.pixelSizeNm / from.pixelSizeNm, from.gain / to.gain];
  const scaled = (values: Float32Array, factor: number, shift = 0): Float32Array =>
    factor === 1 && shift === 0 ? values : values.map((value) => value * factor + shift);
  return {
    ...table,
    x: scaled(table.x, length),
    y: scaled(table.y, length),
    sigma: scaled(table.sigma, length),
    uncertainty: scaled(table.uncertainty, length),
    intensity: scaled(table.intensity, light),
    bkgstd: scaled(table.bkgstd, light),
    offset: scaled(table.offset, light, (from.offset - to.offset) / to.gain),
  };
}
