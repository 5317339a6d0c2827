// What OME-XML says about images and about where their planes are.
import { type Axes, axesOf, extent, planeIndex, toSize } from './axes.ts';
import { type PixelSize, pixelSizeOf } from './pixel-size.ts';
import { childrenNamed, parseXml, textOf, type XmlElement } from './xml.ts';

/** Consecutive planes of an image, in consecutive directories of one file. */
export interface OmeBlock {
  firstPlane: number;
  firstDirectory: number;
  count: number;
  /** Both are empty when the block is in the file that holds the XML. */
  fileName: string;
  uuid: string;
}

export interface OmeImage {
  width: number;
  height: number;
  axes: Axes;
  pixelSize: PixelSize | null;
  blocks: OmeBlock[];
}

export interface OmeDocument {
  uuid: string;
  /** Set when this file holds only a pointer to the XML. */
  metadata: { fileName: string; uuid: string } | undefined;
  images: OmeImage[];
}

export const OME_OPENING = /<(\w+:)?OME[\s>]/;

/** `samples` is the count of channels that share a page. */
export async function parseOme(text: string, samples: number): Promise<OmeDocument | undefined> {
  const root = await parseXml(text, 'OME');
  if (!root) return undefined;
  const pointer = childrenNamed(root, 'BinaryOnly').at(0)?.attributes;
  return {
    uuid: root.attributes.UUID ?? '',
    metadata: pointer && { fileName: pointer.MetadataFile ?? '', uuid: pointer.UUID ?? '' },
    images: childrenNamed(root, 'Image')
      .flatMap((image) => childrenNamed(image, 'Pixels'))
      .map((pixels) => imageOf(pixels, samples)),
  };
}

function imageOf(pixels: XmlElement, samples: number): OmeImage {
  const { attributes } = pixels;
  const size = (letter: string) => toSize(attributes[`Size${letter}`]) ?? 1;
  const stated = attributes.DimensionOrder?.slice(2) ?? '';
  const slowestFirst = [...stated].sort().join('') === 'CTZ' ? [...stated].reverse().join('') : 'TZC';
  const axes = axesOf(slowestFirst, (letter) => (letter === 'C' ? Math.ceil(size('C') / samples) : size(letter)));
  return {
    width: size('X'),
    height: size('Y'),
    axes,
    pixelSize: pixelSizeOf(Number(attributes.PhysicalSizeX), attributes.PhysicalSizeXUnit ?? 'um', 'OME metadata'),
    blocks: childrenNamed(pixels, 'TiffData').flatMap((data) => blockOf(data, axes) ?? []),
  };
}

function blockOf(data: XmlElement, axes: Axes): OmeBlock | undefined {
  const index = (name: string) => toSize(data.attributes[name]) ?? 0;
  const [t, z, c] = [index('FirstT'), index('FirstZ'), index('FirstC')];
  const depth = extent(axes, 'depth');
  if (t >= extent(axes, 'time') || z >= depth || c >= extent(axes, 'channel')) return undefined;

  const firstPlane = planeIndex(axes, t * depth + z, c, 0);
  // The schema's default count is 1 if a directory is named, and otherwise all. NumPlanes is the older name.
  const count = index('PlaneCount') || index('NumPlanes') || ('IFD' in data.attributes ? 1 : extent(axes));
  const file = childrenNamed(data, 'UUID').at(0);
  return {
    firstPlane,
    firstDirectory: index('IFD'),
    count: Math.min(count, extent(axes) - firstPlane),
    fileName: file?.attributes.FileName ?? '',
    uuid: file ? textOf(file).trim() : '',
  };
}
