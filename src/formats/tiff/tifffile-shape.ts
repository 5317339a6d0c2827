// The description that Python's tifffile writes: {"shape": [4, 2, 21, 37], "axes": "TCYX"}.
import { type Axes, axesOf, toSize } from './axes.ts';
import { parseObject } from './json-object.ts';
import type { TiffFile } from './tiff-file.ts';

export async function readTifffileAxes(tiff: TiffFile): Promise<Axes | undefined> {
  const { shape, axes } = parseObject(await tiff.description(/^\s*\{/)) ?? {};
  if (!Array.isArray(shape) || !shape.every(toSize)) return undefined;

  // The last axes make up one page.
  const sizes = shape.map(Number);
  const { width, height, samples } = tiff.encoding;
  let values = 1;
  while (sizes.length > 0 && values < width * height * samples) values *= sizes.pop() as number;
  if (values !== width * height * samples) return undefined;

  const isLabelled = typeof axes === 'string' && /^[a-z]+$/i.test(axes) && axes.length === shape.length;
  return axesOf(isLabelled ? axes.slice(0, sizes.length) : 'T'.repeat(sizes.length), (_, i) => sizes[i]);
}
