import { findField, readNumbers } from './directory.ts';
import { MetadataTag } from './tags.ts';
import type { TiffFile } from './tiff-file.ts';

export interface PixelSize {
  nm: number;
  /** In words for the user. */
  source: string;
}

const UNITS: [RegExp, number][] = [
  [/^pm$/i, 1e-3],
  [/^([\u00c5\u212b]|angstroms?)$/i, 0.1],
  [/^(nm|nanomet(er|re)s?)$/i, 1],
  // ImageJ escapes the micro sign, and in Latin-1 it decodes to the replacement character.
  [/^(([u\u00b5\u03bc\ufffd]|\\u00b5|\\u03bc)m|microns?|micromet(er|re)s?)$/i, 1e3],
  [/^(mm|millimet(er|re)s?)$/i, 1e6],
  [/^cm$/i, 1e7],
  [/^in(ch(es)?)?$/i, 2.54e7],
  [/^(m|met(er|re)s?)$/i, 1e9],
];

/** Null unless the unit is a length and the size is positive. */
export function pixelSizeOf(size: number, unit: string, source: string): PixelSize | null {
  const nm = size * (UNITS.find(([name]) => name.test(unit.trim()))?.[1] ?? 0);
  // Rounding drops the binary dust of 0.108 * 1000 and of TIFF's rationals.
  return nm > 0 && Number.isFinite(nm) ? { nm: Number(nm.toPrecision(7)), source } : null;
}

/** Up to 1200 dpi, and at the usual multiples of that, a resolution is a setting for print or a scanner. */
function isForPrint({ nm }: PixelSize): boolean {
  const dpi = Math.round(2.54e7 / nm);
  return dpi <= 1200 || dpi === 2400 || dpi === 4800;
}

/** From the resolution tags. TIFF knows only inches and centimetres; ImageJ names other units in its description. */
export async function resolutionPixelSize(tiff: TiffFile, imageJUnit = ''): Promise<PixelSize | null> {
  const numbers = (tag: number) => readNumbers(tiff.container, findField(tiff.lead, tag));
  const [pixels, per = 1] = (await numbers(MetadataTag.xResolution)) ?? [0];
  const [code] = (await numbers(MetadataTag.resolutionUnit)) ?? [];
  if (code !== 2 && code !== 3) return pixelSizeOf(per / pixels, imageJUnit, 'ImageJ calibration');
  const size = pixelSizeOf(per / pixels, code === 2 ? 'inch' : 'cm', 'TIFF resolution tag');
  return size && !isForPrint(size) ? size : null;
}
