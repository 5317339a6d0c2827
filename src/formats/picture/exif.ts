import { openContainer, readDirectory, readOrientation } from '../tiff/directory.ts';

const PREFIX = 'Exif\0\0';

/** A JPEG marks its EXIF segment so, and some writers carry the mark over into PNG. */
export function hasExifPrefix(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, PREFIX.length)) === PREFIX;
}

/** EXIF is a small TIFF file. Editors often garble it, which is no reason to refuse the pixels. */
export async function exifOrientation(exif: Uint8Array): Promise<number> {
  const tiff = exif.slice(hasExifPrefix(exif) ? PREFIX.length : 0);
  const slice = (start: number, end: number) => new Blob([tiff.subarray(start, end)]);
  const container = await openContainer({ name: 'EXIF', size: tiff.length, slice }).catch(() => undefined);
  const directory = container && (await readDirectory(container, container.firstOffset));
  if (!container || !directory || 'damage' in directory) return 1;
  return readOrientation(container, directory);
}
