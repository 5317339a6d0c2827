// OME-TIFF: the XML maps each plane to a directory in one of several files. Images alike in size are stage positions.
import { InputError } from '../../core/errors.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { MAX_PLANES } from '../limits.ts';
import { listNames } from '../list-names.ts';
import { refusal, remark } from '../read-blob.ts';
import type { Acquisition } from './acquisition.ts';
import { extent, planeIndex } from './axes.ts';
import type { FileSet } from './file-set.ts';
import { findOmeFiles, findOmeSource, referenceKey } from './ome-files.ts';
import { OME_OPENING, type OmeBlock, type OmeImage, parseOme } from './ome-xml.ts';
import { shapeOf } from './page.ts';
import { alongAxes } from './single-file.ts';
import type { TiffFile } from './tiff-file.ts';

/** Undefined if the file is not OME-TIFF. */
export async function openOme(tiff: TiffFile, files: FileSet): Promise<Acquisition | undefined> {
  const text = await tiff.description(OME_OPENING);
  if (!text) return undefined;
  const inFileOrder = (why: string): Acquisition => ({
    ...alongAxes(tiff, []),
    notices: [remark(tiff.file, `${why}, so its images are shown in file order, with channels not told apart`)],
  });

  const own = await parseOme(text, tiff.encoding.samples);
  if (!own) return inFileOrder('its OME metadata is damaged');
  const source = await findOmeSource(tiff, own, files);
  if (!source) return inFileOrder(`its OME metadata is in ${own.metadata?.fileName}, which is missing`);

  const { width, height } = tiff.encoding;
  const all = source.document.images;
  const sameSize = all.filter((image) => image.width === width && image.height === height);
  if (all.length === 1 && sameSize.length === 1 && all[0].blocks.length === 0) {
    return { ...alongAxes(tiff, all[0].axes), pixelSize: all[0].pixelSize };
  }

  const found = await findOmeFiles(source, tiff, files);
  const fileOf = (block: OmeBlock) => found.get(referenceKey(block));
  const first = sameSize.find((image) => image.blocks.some((block) => fileOf(block) === tiff.file));
  if (!first) return inFileOrder('its OME metadata describes other files or other images');
  const alike = sameSize.filter((image) => areAlike(image, first));
  const images = alike
    .map((image) => ({ ...image, blocks: image.blocks.filter(fileOf) }))
    .filter((image) => image.blocks.length > 0);

  const notices: string[] = [];
  const note = (text: string) => notices.push(remark(tiff.file, text));
  const absent = all.flatMap((image) => image.blocks).filter((block) => !fileOf(block));
  const missing = [...new Set(absent.map((block) => block.fileName || block.uuid))];
  if (missing.length > 0) note(`files of this acquisition are missing (${missing.length}): ${listNames(missing)}`);
  if (alike.length < all.length) note(`OME images of other dimensions were passed over (${all.length - alike.length})`);

  const blockAt = mapPlanes(images, tiff.file);
  const frames = Math.max(...images.map(({ axes }) => extent(axes, 'time'))) * extent(first.axes, 'depth');
  const locate = (frame: number, channel: number, position: number) => {
    const plane = planeIndex(images[position].axes, frame, channel, 0);
    const block: OmeBlock | undefined = images[position].blocks[blockAt[position][plane] - 1];
    return block && { file: fileOf(block) as NamedBlob, directory: block.firstDirectory + plane - block.firstPlane };
  };
  // With a file per channel, one channel may have been given alone.
  const declaredChannels = extent(first.axes, 'channel');
  const channels = Array.from({ length: declaredChannels }, (_, channel) => channel).filter((channel) => {
    for (let frame = 0; frame < frames; frame++) if (locate(frame, channel, 0)) return true;
    return false;
  });
  if (channels.length < declaredChannels) note(`${declaredChannels} channels were declared; found: ${channels.length}`);

  for (const file of [source.holder, ...found.values()]) if (file) files.take(file);
  const members = [tiff];
  const opened = new Map<NamedBlob, TiffFile | undefined>([[tiff.file, tiff]]);
  const openMember = async (file: NamedBlob) => {
    const member = await files.open(file);
    if (!(member instanceof InputError) && shapeOf(member.encoding) === shapeOf(tiff.encoding)) {
      members.push(member);
      return member;
    }
    notices.push(member instanceof InputError ? member.message : remark(file, `it is not ${shapeOf(tiff.encoding)}`));
    return undefined;
  };

  return {
    lead: tiff,
    depth: extent(first.axes, 'depth'),
    channels: channels.length,
    positions: images.length,
    declaredFrames: frames,
    openEnded: false,
    pixelSize: first.pixelSize,
    signedOffset: false,
    colour: false,
    members,
    notices,
    async page(frame, channel, position) {
      const place = locate(frame, channels[channel], position);
      if (!place) return undefined;
      if (!opened.has(place.file)) opened.set(place.file, await openMember(place.file));
      return opened.get(place.file)?.planeInDirectory(place.directory);
    },
  };
}

/** A stopped acquisition may leave the later positions one time point short. */
function areAlike({ axes: a }: OmeImage, { axes: b }: OmeImage): boolean {
  const difference = (role: 'time' | 'depth' | 'channel') => Math.abs(extent(a, role) - extent(b, role));
  return difference('depth') === 0 && difference('channel') === 0 && difference('time') <= 1;
}

/** For each plane of each image, its block counted from 1, or 0 if it has none. */
function mapPlanes(images: OmeImage[], file: NamedBlob): Uint32Array[] {
  const declared = images.reduce((sum, { axes }) => sum + extent(axes), 0);
  const mapped = images.flatMap(({ blocks }) => blocks).reduce((sum, { count }) => sum + count, 0);
  const planes = Math.max(declared, mapped);
  if (planes > MAX_PLANES) throw refusal(file, `it declares ${planes} planes; the limit is ${MAX_PLANES}`);
  return images.map(({ axes, blocks }) => {
    const map = new Uint32Array(extent(axes));
    for (const [i, { firstPlane, count }] of blocks.entries()) map.fill(i + 1, firstPlane, firstPlane + count);
    return map;
  });
}
