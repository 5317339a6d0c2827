// A file whose planes lie in a regular order, which its writer's metadata may name.
import { remark } from '../read-blob.ts';
import { type Acquisition, wholeFrame } from './acquisition.ts';
import { type Axes, extent, planeIndex } from './axes.ts';
import { readImageJ } from './imagej.ts';
import { metaSeriesPixelSize, readStkAxes, stkPixelSize } from './metamorph.ts';
import { resolutionPixelSize } from './pixel-size.ts';
import { readScan } from './scanners.ts';
import type { TiffFile } from './tiff-file.ts';
import { readTifffileAxes } from './tifffile-shape.ts';

const USUAL_CHANNELS = 8;

export function alongAxes(tiff: TiffFile, axes: Axes): Acquisition {
  return {
    lead: tiff,
    depth: extent(axes, 'depth'),
    channels: extent(axes, 'channel'),
    positions: extent(axes, 'position'),
    declaredFrames: axes.length > 0 ? extent(axes, 'time') * extent(axes, 'depth') : 0,
    openEnded: true,
    pixelSize: null,
    signedOffset: false,
    colour: false,
    members: [tiff],
    notices: [],
    page: (frame, channel, position) => tiff.plane(planeIndex(axes, frame, channel, position)),
  };
}

export async function openSingleFile(tiff: TiffFile): Promise<Acquisition> {
  const imageJ = await readImageJ(tiff);
  const scan = imageJ ? undefined : await readScan(tiff);
  const axes = imageJ?.axes ?? scan?.axes ?? (await readStkAxes(tiff)) ?? (await readTifffileAxes(tiff)) ?? [];
  const pixelSize =
    scan?.pixelSize ??
    (await metaSeriesPixelSize(tiff)) ??
    (await stkPixelSize(tiff)) ??
    (await resolutionPixelSize(tiff, imageJ?.unit));
  await tiff.expectPlanes(extent(axes));

  let acquisition = alongAxes(tiff, axes);
  if (!(await wholeFrame(acquisition, 0))) {
    const text = `${extent(axes)} images were declared, but no frame has all its channels; the rest are shown in file order`;
    acquisition = { ...alongAxes(tiff, []), notices: [remark(tiff.file, text)] };
  }
  // Asked for ImageJ's format without `axes`, tifffile labels a movie's frames as channels.
  if (imageJ && acquisition.channels > USUAL_CHANNELS && acquisition.declaredFrames === 1) {
    const text = `it declares one frame of ${acquisition.channels} channels; if it is a movie, save it with a time axis`;
    acquisition.notices.push(remark(tiff.file, text));
  }
  const colour = acquisition.channels >= 3 && (imageJ?.colour ?? false);
  return { ...acquisition, pixelSize, colour, signedOffset: imageJ?.signedOffset ?? false };
}
