// The private headers of Zeiss LSM, of Olympus FluoView and Andor iQ, and of ScanImage.
import { refusal, viewOf } from '../read-blob.ts';
import { type Axes, axesOf, toSize } from './axes.ts';
import { findField, readText } from './directory.ts';
import { type PixelSize, pixelSizeOf } from './pixel-size.ts';
import { MetadataTag } from './tags.ts';
import type { TiffFile } from './tiff-file.ts';

interface Scan {
  axes: Axes;
  pixelSize: PixelSize | null;
}

/** Byte offsets in CZ_LSMINFO. Older headers end before the positions and tiles. */
const Lsm = { size: 4, depth: 16, time: 24, voxelX: 40, scanType: 88, positions: 264, tiles: 268, end: 272 };
/** Stack, time series of planes, and time series of stacks. In the other kinds of scan a page's rows are z or time. */
const LSM_PLANE_SCANS = [0, 3, 6];

/** MM_Header lists ten dimensions, fastest first. */
const FluoView = { dimensionsAt: 284, count: 10, stride: 100, size: 16, step: 28, unit: 36 };
const FLUOVIEW_AXES: Record<string, string | undefined> = { Z: 'Z', CH: 'C', WAVELENGTH: 'C', XY: 'R' };

const SAVED_CHANNELS = /\bSI\d*\.(?:hChannels\.channelSave|channelsSave) *= *(.+)/;
const SAVED_CHANNEL_COUNT = /\bstate\.acq\.numberOfChannelsSave *= *(\d+)/;

/** Undefined if the file has none of these headers. */
export async function readScan(tiff: TiffFile): Promise<Scan | undefined> {
  return (await readLsm(tiff)) ?? (await readFluoView(tiff)) ?? (await readScanImage(tiff));
}

async function headerIn({ container, lead }: TiffFile, tag: number, length: number): Promise<Uint8Array | undefined> {
  const field = findField(lead, tag);
  return field && container.reader.bytes(field.offset, length);
}

/** Channels are the samples of a page. */
async function readLsm(tiff: TiffFile): Promise<Scan | undefined> {
  const header = await headerIn(tiff, MetadataTag.lsm, Lsm.end);
  if (!header) return undefined;
  // Its offsets wrap round, so later frames would show the pixels of earlier ones.
  if (tiff.file.size > 2 ** 32) throw refusal(tiff.file, 'an LSM file over 4 GB is not read; export it as OME-TIFF');
  const view = viewOf(header);
  const size = (at: number): number => (at < view.getInt32(Lsm.size, true) && toSize(view.getInt32(at, true))) || 1;
  const sizes = [size(Lsm.tiles) * size(Lsm.positions), size(Lsm.time), size(Lsm.depth)];
  return {
    axes: LSM_PLANE_SCANS.includes(view.getUint16(Lsm.scanType, true)) ? axesOf('RTZ', (_, i) => sizes[i]) : [],
    pixelSize: pixelSizeOf(view.getFloat64(Lsm.voxelX, true), 'm', 'LSM metadata'),
  };
}

async function readFluoView(tiff: TiffFile): Promise<Scan | undefined> {
  const { dimensionsAt, count, stride, size, step, unit } = FluoView;
  const header = await headerIn(tiff, MetadataTag.fluoView, dimensionsAt + count * stride);
  if (!header) return undefined;
  const { littleEndian } = tiff.container;
  const [across, , ...others] = Array.from({ length: count }, (_, i) => {
    const bytes = header.subarray(dimensionsAt + i * stride);
    const text = (from: number, to: number) => new TextDecoder().decode(bytes.subarray(from, to)).split('\0')[0];
    return {
      letter: FLUOVIEW_AXES[text(0, size).trim().toUpperCase()] ?? 'T',
      size: toSize(viewOf(bytes).getInt32(size, littleEndian)) ?? 1,
      step: viewOf(bytes).getFloat64(step, littleEndian),
      unit: text(unit, stride),
    };
  });
  if (across.size !== tiff.encoding.width) return undefined;
  others.reverse();
  return {
    axes: axesOf(others.map(({ letter }) => letter).join(''), (_, i) => others[i].size),
    pixelSize: pixelSizeOf(across.step, across.unit, 'FluoView metadata'),
  };
}

/** Channels alternate page by page. The settings are in the software tag since 2016, and in the description before. */
async function readScanImage({ container, lead }: TiffFile): Promise<Scan | undefined> {
  for (const tag of [MetadataTag.software, MetadataTag.description]) {
    const text = await readText(container, findField(lead, tag));
    const channels =
      SAVED_CHANNELS.exec(text)?.[1].match(/\d+/g)?.length ?? toSize(SAVED_CHANNEL_COUNT.exec(text)?.[1]);
    if (channels) return { axes: [{ role: 'channel', size: channels }], pixelSize: null };
  }
  return undefined;
}
