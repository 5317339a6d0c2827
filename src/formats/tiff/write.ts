// Writes ImageJ's layout, which needs no seeking: the first directory, every plane back to back, then the other
// directories. Past 4 GB those are left out, as ImageJ does, and readers go by the description.
import { viewOf } from '../read-blob.ts';
import { HOST_IS_LITTLE_ENDIAN } from './samples.ts';
import { FieldType, MetadataTag, SampleFormat, StorageTag } from './tags.ts';

export interface TiffLayout {
  width: number;
  height: number;
  /** Time points times depth, as in `StackInfo`. There are `frames * channels` planes. */
  frames: number;
  /** If it does not divide `frames`, the planes are written as a movie. */
  depth: number;
  channels: number;
  /** The first three channels are red, green and blue. It means nothing with fewer. */
  colour?: boolean;
  pixelSizeNm: number | null;
  /** float32 unless given. The planes must be arrays of this type. */
  sampleType?: 'float32' | 'uint16';
}

type Planes = Float32Array | Uint16Array;
type Entry = [tag: number, type: number, count: number, value: number];

const HEADER_BYTES = 8;
const DIRECTORIES_PER_PIECE = 4096;
const directoryBytes = (entries: Entry[]) => 2 + 12 * entries.length + 4;
const sampleBytes = ({ sampleType }: TiffLayout) => (sampleType === 'uint16' ? 2 : 4);

function describe({ frames, depth, channels, colour, pixelSizeNm }: TiffLayout): string {
  const slices = frames % depth === 0 ? depth : 1;
  const axes = Object.entries({ channels, slices, frames: frames / slices }).filter(([, size]) => size > 1);
  const lines = ['ImageJ=1.11a', `images=${frames * channels}`, ...axes.map(([name, size]) => `${name}=${size}`)];
  if (axes.length > 1) lines.push('hyperstack=true');
  // A composite without colour tables is shown in red, green and blue.
  if (colour && channels >= 3) lines.push('mode=composite', 'colour=rgb');
  else if (channels > 1) lines.push('mode=grayscale');
  if (pixelSizeNm !== null) lines.push('unit=micron');
  return `${lines.join('\n')}\n\0`;
}

/** The closest fraction with the larger term at full scale. Some readers take the terms as signed. */
function toRational(value: number): number[] {
  const denominator = Math.max(1, Math.floor((2 ** 31 - 1) / Math.max(1, value)));
  return [Math.round(value * denominator), denominator];
}

function planeEntries(layout: TiffLayout, offset: number): Entry[] {
  const { short, long } = FieldType;
  return [
    [StorageTag.width, long, 1, layout.width],
    [StorageTag.height, long, 1, layout.height],
    [StorageTag.bitsPerSample, short, 1, 8 * sampleBytes(layout)],
    [StorageTag.compression, short, 1, 1],
    [StorageTag.photometric, short, 1, 1],
    [StorageTag.stripOffsets, long, 1, offset],
    [StorageTag.samplesPerPixel, short, 1, 1],
    [StorageTag.rowsPerStrip, long, 1, layout.height],
    [StorageTag.stripByteCounts, long, 1, layout.width * layout.height * sampleBytes(layout)],
    [StorageTag.sampleFormat, short, 1, layout.sampleType === 'uint16' ? SampleFormat.unsigned : SampleFormat.float],
  ];
}

function putDirectory(view: DataView, start: number, entries: Entry[], next: number): void {
  view.setUint16(start, entries.length, HOST_IS_LITTLE_ENDIAN);
  let at = start + 2;
  for (const [tag, type, count, value] of entries) {
    view.setUint16(at, tag, HOST_IS_LITTLE_ENDIAN);
    view.setUint16(at + 2, type, HOST_IS_LITTLE_ENDIAN);
    view.setUint32(at + 4, count, HOST_IS_LITTLE_ENDIAN);
    if (type === FieldType.short) view.setUint16(at + 8, value, HOST_IS_LITTLE_ENDIAN);
    else view.setUint32(at + 8, value, HOST_IS_LITTLE_ENDIAN);
    at += 12;
  }
  view.setUint32(at, next, HOST_IS_LITTLE_ENDIAN);
}

/** The first directory and its values fit in this, and the pixels after it are aligned for memory mapping. */
const PIXELS_AT = 512;
const RESOLUTION_AT = 256;
const DESCRIPTION_AT = RESOLUTION_AT + 8;

function preamble(layout: TiffLayout, next: number): Uint8Array {
  const bytes = new Uint8Array(PIXELS_AT);
  const view = viewOf(bytes);
  bytes.fill((HOST_IS_LITTLE_ENDIAN ? 'I' : 'M').charCodeAt(0), 0, 2);
  view.setUint16(2, 42, HOST_IS_LITTLE_ENDIAN);
  view.setUint32(4, HEADER_BYTES, HOST_IS_LITTLE_ENDIAN);

  const { written } = new TextEncoder().encodeInto(describe(layout), bytes.subarray(DESCRIPTION_AT));
  const [pixels, perMicron] = layout.pixelSizeNm === null ? [1, 1] : toRational(1000 / layout.pixelSizeNm);
  view.setUint32(RESOLUTION_AT, pixels, HOST_IS_LITTLE_ENDIAN);
  view.setUint32(RESOLUTION_AT + 4, perMicron, HOST_IS_LITTLE_ENDIAN);
  const entries: Entry[] = [
    ...planeEntries(layout, PIXELS_AT),
    [MetadataTag.description, FieldType.ascii, written, DESCRIPTION_AT],
    [MetadataTag.xResolution, FieldType.rational, 1, RESOLUTION_AT],
    [MetadataTag.yResolution, FieldType.rational, 1, RESOLUTION_AT],
    [MetadataTag.resolutionUnit, FieldType.short, 1, 1],
  ];
  entries.sort(([a], [b]) => a - b);
  putDirectory(view, HEADER_BYTES, entries, next);
  return bytes;
}

/**
 * The bytes of an uncompressed TIFF, in order. The planes follow one another, channel fastest, then depth, then time,
 * and each item of `planes` holds any whole number of their rows. Items are passed on as views, not copies, so a
 * buffer must not be reused until its bytes are written.
 */
export async function* writeFloatTiff(
  layout: TiffLayout,
  planes: AsyncIterable<Planes> | Iterable<Planes>,
): AsyncGenerator<Uint8Array> {
  const { width, height, frames, depth, channels, pixelSizeNm } = layout;
  const hasSizes = [width, height, frames, depth, channels].every((size) => Number.isInteger(size) && size > 0);
  if (!hasSizes || !(pixelSizeNm === null || pixelSizeNm > 0)) {
    throw new RangeError(`Not a TIFF layout: ${JSON.stringify(layout)}`);
  }
  const count = frames * channels;
  const planeBytes = width * height * sampleBytes(layout);
  const stride = directoryBytes(planeEntries(layout, 0));
  const directoryAt = (plane: number) => PIXELS_AT + count * planeBytes + (plane - 1) * stride;
  const directories = directoryAt(count) < 2 ** 32 ? count : 1;
  const after = (plane: number) => (plane + 1 < directories ? directoryAt(plane + 1) : 0);

  yield preamble(layout, after(0));

  let rows = 0;
  for await (const item of planes) {
    if (item.BYTES_PER_ELEMENT !== sampleBytes(layout) || item.length % width !== 0) {
      throw new RangeError(`Expected whole rows of ${width} values in ${layout.sampleType ?? 'float32'}`);
    }
    rows += item.length / width;
    if (rows > count * height) throw new RangeError(`Expected ${count} planes but got more`);
    yield new Uint8Array(item.buffer, item.byteOffset, item.byteLength);
  }
  if (rows < count * height) throw new RangeError(`Expected ${count} planes but got ${rows / height}`);

  for (let first = 1; first < directories; first += DIRECTORIES_PER_PIECE) {
    const piece = new Uint8Array(Math.min(DIRECTORIES_PER_PIECE, directories - first) * stride);
    const view = viewOf(piece);
    for (let at = 0, plane = first; at < piece.length; at += stride, plane++) {
      putDirectory(view, at, planeEntries(layout, PIXELS_AT + plane * planeBytes), after(plane));
    }
    yield piece;
  }
}
