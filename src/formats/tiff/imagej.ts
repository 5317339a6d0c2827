// ImageJ's description: lines of key=value.
import { type Axes, axesOf, extent, toSize } from './axes.ts';
import type { TiffFile } from './tiff-file.ts';

export interface ImageJ {
  axes: Axes;
  unit: string | undefined;
  signedOffset: boolean;
  /** By a key of our own. ImageJ's `mode=composite` is also set for any three dyes. */
  colour: boolean;
}

export async function readImageJ(tiff: TiffFile): Promise<ImageJ | undefined> {
  const text = await tiff.description(/^(ImageJ|SCIFIO)=/);
  if (!text) return undefined;
  const keys = new Map(Array.from(text.matchAll(/^(\w+)=(.*)$/gm), ([, key, value]) => [key, value.trim()]));
  const size = (key: string) => toSize(keys.get(key)) ?? 1;
  const sizes: Record<string, number> = { C: size('channels'), Z: size('slices'), T: size('frames') };
  let images = toSize(keys.get('images'));

  // Bio-Formats counts the samples of an RGB page as channels.
  const { samples, interleaved, sampleType } = tiff.encoding;
  if (samples > 1 && samples === sizes.C && (interleaved === 1 || images === sizes.Z * sizes.T)) {
    sizes.C = 1;
    images = sizes.Z * sizes.T;
  }

  const order = keys.get('order')?.toLowerCase() ?? '';
  const fastestFirst = [...order].sort().join('') === 'ctz' ? order : 'czt';
  const axes = axesOf([...fastestFirst].reverse().join(''), (letter) => sizes[letter]);
  const isLinear = keys.get('cf') === '0' && Number(keys.get('c1')) === 1;
  return {
    // Like ImageJ, trust the count of images over axes that do not multiply to it.
    axes: images === undefined || images === extent(axes) ? axes : [{ role: 'time', size: images }],
    unit: keys.get('unit'),
    signedOffset: sampleType === 'uint16' && isLinear && Number(keys.get('c0')) === -32768,
    colour: keys.get('colour') === 'rgb',
  };
}
