// From a directory's storage tags to a checked description of its pixels.
import type { NamedBlob, SampleType } from '../../core/stack.ts';
import { MAX_PLANE_BYTES, MAX_SIDE } from '../limits.ts';
import { CODECS, type Codec, OTHER_CODECS, UNCOMPRESSED } from './codecs.ts';
import type { Container, Damage, Directory } from './directory.ts';
import { SAMPLE_ARRAYS } from './samples.ts';
import { SampleFormat, StorageTag as Tag } from './tags.ts';

/** How pixels are stored, as plain data. A chunk is a strip or a tile. */
export interface Layout {
  littleEndian: boolean;
  width: number;
  height: number;
  samples: number;
  /** Samples of a pixel that lie together in a chunk: all of them, or 1 if each has its own chunks. */
  interleaved: number;
  bits: number;
  sampleFormat: number;
  sampleType: SampleType;
  /** The tag's value: see `CODECS`. */
  compression: number;
  predictor: number;
  chunkWidth: number;
  chunkHeight: number;
}

/** Consecutive pages usually share one of these. */
export interface Encoding extends Layout {
  file: NamedBlob;
  codec: Codec;
}

export interface Page {
  encoding: Encoding;
  offsets: number[];
  lengths: number[];
}

const RGB = 2;
const YCBCR = 6;
/** Values of ExtraSamples: premultiplied, and not. */
const OPACITIES = [1, 2];

function sampleTypeOf(format: number, bits: number): SampleType | undefined {
  if (format === SampleFormat.float)
    return bits === 64 ? 'float64' : bits === 32 || bits === 16 ? 'float32' : undefined;
  if (format !== SampleFormat.signed && format !== SampleFormat.unsigned) return undefined;
  // NumPy's default integer. A double holds any count that a camera gives.
  if (bits === 64) return 'float64';
  if (format === SampleFormat.signed) return bits === 8 || bits === 16 || bits === 32 ? `int${bits}` : undefined;
  if (bits === 32) return 'uint32';
  return bits < 1 || bits > 16 ? undefined : bits > 8 ? 'uint16' : 'uint8';
}

function storageValue(directory: Directory, tag: number, fallback: number): number {
  return directory.storage.get(tag)?.[0] ?? fallback;
}

export function sizeOf(directory: Directory): { width: number; height: number } {
  return { width: storageValue(directory, Tag.width, 0), height: storageValue(directory, Tag.height, 0) };
}

/** Flagged as a thumbnail, a pyramid level or a transparency mask. */
export function isAuxiliary(directory: Directory): boolean {
  return (storageValue(directory, Tag.subfileType, 0) & 0b101) !== 0;
}

export function isRgb(directory: Directory): boolean {
  return storageValue(directory, Tag.photometric, 1) === RGB && storageValue(directory, Tag.samplesPerPixel, 1) >= 3;
}

/** Whether the last sample is opacity. Planar files are not believed: tifffile saves any four planes as RGBA. */
export function hasOpacity(directory: Directory, { interleaved }: Encoding): boolean {
  return interleaved === (isRgb(directory) ? 4 : 2) && OPACITIES.includes(storageValue(directory, Tag.extraSamples, 0));
}

function encodingOf({ reader, littleEndian }: Container, directory: Directory): Encoding | Damage {
  const value = (tag: number, fallback: number) => storageValue(directory, tag, fallback);
  const { width, height } = sizeOf(directory);
  if (width === 0 || height === 0) return { damage: `its ${width === 0 ? 'width' : 'height'} is zero` };
  if (width > MAX_SIDE || height > MAX_SIDE) {
    return { damage: `its stated size, ${width} x ${height}, is too large: the limit is ${MAX_SIDE} pixels a side` };
  }

  const compression = value(Tag.compression, 1);
  const codec = CODECS[compression];
  if (!codec) {
    const name = OTHER_CODECS[compression] ? ` (${OTHER_CODECS[compression]})` : '';
    return { damage: `compression ${compression}${name} is not supported; save it uncompressed or with Deflate` };
  }

  const samples = value(Tag.samplesPerPixel, 1);
  if (samples === 0) return { damage: 'it has no samples per pixel' };
  const bits = value(Tag.bitsPerSample, 1);
  if (directory.storage.get(Tag.bitsPerSample)?.some((other, i) => i < samples && other !== bits)) {
    return { damage: 'channels of unequal bit depth are not supported' };
  }
  // Format 4 is "undefined", which the specification says to treat as unsigned.
  const sampleFormat = value(Tag.sampleFormat, 4) === 4 ? SampleFormat.unsigned : value(Tag.sampleFormat, 4);
  const sampleType = sampleTypeOf(sampleFormat, bits);
  if (!sampleType) return { damage: `${bits}-bit samples of format ${sampleFormat} are not supported` };
  if (value(Tag.photometric, 1) === YCBCR) return { damage: 'YCbCr colour is not supported; save it as RGB' };
  if (value(Tag.fillOrder, 1) === 2) return { damage: 'reversed bit order is not supported' };

  // As in libtiff, only the dictionary coders have a predictor.
  const predictor = codec === UNCOMPRESSED || compression === 32773 ? 1 : value(Tag.predictor, 1) || 1;
  if (predictor > 3 || (predictor > 1 && bits % 8 !== 0)) {
    return { damage: `predictor ${predictor} on ${bits}-bit samples is not supported` };
  }

  const interleaved = value(Tag.planarConfiguration, 1) === 2 ? 1 : samples;
  const chunkWidth = value(Tag.tileWidth, 0) || width;
  const chunkHeight = value(Tag.tileHeight, 0) || Math.min(value(Tag.rowsPerStrip, 0) || height, height);
  const planeSamples = Math.max(width, chunkWidth) * Math.max(height, chunkHeight);
  // Samples are read one at a time, so only a single chunk need hold them all.
  const held = Math.max(planeSamples, chunkWidth * chunkHeight * interleaved);
  const decodedBytes = held * SAMPLE_ARRAYS[sampleType].BYTES_PER_ELEMENT;
  if (decodedBytes > MAX_PLANE_BYTES) {
    return { damage: `it takes ${decodedBytes} bytes once decoded; the limit is ${MAX_PLANE_BYTES}` };
  }
  return {
    file: reader.file,
    littleEndian,
    width,
    height,
    samples,
    interleaved,
    bits,
    sampleFormat,
    sampleType,
    compression,
    codec,
    predictor,
    chunkWidth,
    chunkHeight,
  };
}

/** Rows are padded to whole bytes. */
export function rowBytes({ chunkWidth, interleaved, bits }: Layout): number {
  return Math.ceil((chunkWidth * interleaved * bits) / 8);
}

export function chunksPerPlane({ width, height, chunkWidth, chunkHeight }: Encoding): number {
  return Math.ceil(width / chunkWidth) * Math.ceil(height / chunkHeight);
}

/** The part of the frame that a chunk covers. Chunks at the right and bottom edges overhang it. */
export function chunkArea(encoding: Layout, chunk: number): { x: number; y: number; columns: number; rows: number } {
  const { width, height, chunkWidth, chunkHeight } = encoding;
  const across = Math.ceil(width / chunkWidth);
  const x = (chunk % across) * chunkWidth;
  const y = Math.floor(chunk / across) * chunkHeight;
  return { x, y, columns: Math.min(chunkWidth, width - x), rows: Math.min(chunkHeight, height - y) };
}

/** The bytes of an uncompressed page whose chunks follow one another with no gap; otherwise undefined. */
export function contiguousBytes({ encoding, offsets, lengths }: Page): number | undefined {
  if (encoding.codec !== UNCOMPRESSED || encoding.chunkWidth !== encoding.width) return undefined;
  if (offsets.some((offset, i) => i > 0 && offset !== offsets[i - 1] + lengths[i - 1])) return undefined;
  return lengths.reduce((sum, length) => sum + length);
}

export function pageOf(container: Container, directory: Directory): Page | Damage {
  const encoding = encodingOf(container, directory);
  if ('damage' in encoding) return encoding;

  const { storage } = directory;
  const perPlane = chunksPerPlane(encoding);
  const count = (perPlane * encoding.samples) / encoding.interleaved;
  const offsets = (storage.get(Tag.tileOffsets) ?? storage.get(Tag.stripOffsets) ?? []).slice(0, count);
  const stated = storage.get(Tag.tileByteCounts) ?? storage.get(Tag.stripByteCounts) ?? [];
  if (offsets.length < count) return { damage: 'its directory does not say where all its pixels are' };

  const lengths: number[] = [];
  for (let i = 0; i < count; i++) {
    const needed = chunkArea(encoding, i % perPlane).rows * rowBytes(encoding);
    // Uncompressed sizes follow from the geometry, and some writers leave them out.
    const raw = encoding.codec === UNCOMPRESSED;
    // LZW ends by itself, and at worst takes 12 bits for each byte.
    const most = Math.max(0, Math.min(2 * needed + 8, encoding.file.size - offsets[i]));
    const stored = container.statesRawSizes && !raw ? most : stated[i] || (raw ? needed : 0);
    lengths.push(raw ? needed : stored);
    if (offsets[i] === 0 || stored === 0) return { damage: 'its pixels were never written' };
    if (stored * encoding.codec.maxRatio < needed) return { damage: 'it holds too few bytes for its stated size' };
    if (offsets[i] + lengths[i] > encoding.file.size) return { damage: 'the file ends inside its pixels' };
  }

  // One entry in the index, however many strips the writer cut the plane into. A large colour page keeps its strips,
  // or reading one channel would hold all of them.
  const page = { encoding, offsets, lengths };
  const whole = count === perPlane ? contiguousBytes(page) : undefined;
  if (whole === undefined || (encoding.interleaved > 1 && whole > MAX_PLANE_BYTES / 16)) return page;
  encoding.chunkHeight = encoding.height;
  return { encoding, offsets: [offsets[0]], lengths: [whole] };
}

/** What pages must share to be frames of one stack, in words for the user. */
export function shapeOf({ width, height, samples, sampleType }: Encoding): string {
  return `${width} x ${height}${samples > 1 ? ` x ${samples}` : ''} ${sampleType}`;
}
