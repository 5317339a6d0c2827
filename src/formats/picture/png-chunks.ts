// A PNG's chunks and header (W3C PNG, third edition, sections 5 and 11).
import CRC32 from 'crc-32';
import type { NamedBlob } from '../../core/stack.ts';
import { ReadAhead } from '../read-ahead.ts';
import { refusal, viewOf } from '../read-blob.ts';
import { exifOrientation } from './exif.ts';
import type { Picture } from './picture.ts';
import { decodePng, type PngLayout } from './png-pixels.ts';

const SIGNATURE_BYTES = 8;
const INDEXED = 3;
/** By colour type. */
const KINDS: Record<number, { samples: number; depths: number[] } | undefined> = {
  0: { samples: 1, depths: [1, 2, 4, 8, 16] },
  2: { samples: 3, depths: [8, 16] },
  3: { samples: 1, depths: [1, 2, 4, 8] },
  4: { samples: 2, depths: [8, 16] },
  6: { samples: 4, depths: [8, 16] },
};
/** Deflate expands no further. */
const MAX_RATIO = 1032;

interface Chunk {
  type: string;
  at: number;
  /** The content, once its checksum has been verified. */
  read(): Promise<Uint8Array>;
}

async function* chunksFrom(reader: ReadAhead, start: number): AsyncGenerator<Chunk> {
  const take = async (at: number, length: number) => {
    const bytes = await reader.bytes(at, length);
    if (!bytes) throw refusal(reader.file, 'the PNG is cut short');
    return bytes;
  };
  for (let next = start; ; ) {
    const at = next;
    const head = await take(at, 8);
    const length = viewOf(head).getUint32(0);
    const type = String.fromCharCode(...head.subarray(4));
    if (!/^[a-z]{4}$/i.test(type)) throw damaged(reader.file);
    if (type === 'IEND') return;
    const read = async () => {
      const bytes = await take(at + 4, length + 8);
      if (CRC32.buf(bytes.subarray(0, -4)) !== viewOf(bytes).getInt32(length + 4)) throw damaged(reader.file);
      return bytes.subarray(4, -4);
    };
    yield { type, at, read };
    next += length + 12;
  }
}

function damaged(file: NamedBlob): Error {
  return refusal(file, 'the PNG is damaged');
}

async function* compressedPixels(file: NamedBlob, start: number): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunksFrom(new ReadAhead(file), start)) if (chunk.type === 'IDAT') yield await chunk.read();
}

export async function openPng(reader: ReadAhead): Promise<Picture> {
  const { file } = reader;
  const found: Record<string, Uint8Array | undefined> = {};
  let pixelsAt = 0;
  for await (const { type, at, read } of chunksFrom(reader, SIGNATURE_BYTES)) {
    // A copy, so that a stack of thousands does not hold on to what was read ahead.
    if (['IHDR', 'PLTE', 'tRNS', 'eXIf'].includes(type)) found[type] = (await read()).slice();
    if (type !== 'IDAT') continue;
    pixelsAt = at;
    break;
  }
  const { IHDR: header, PLTE: palette, tRNS: transparency, eXIf: exif } = found;
  if (header?.length !== 13 || pixelsAt === 0) throw damaged(file);
  const [depth, colourType, compression, filter, interlace] = header.subarray(8);
  const kind = KINDS[colourType];
  if (!kind?.depths.includes(depth) || compression || filter || interlace > 1) throw damaged(file);
  if (colourType === INDEXED && !palette) throw damaged(file);

  const layout: PngLayout = {
    width: viewOf(header).getUint32(0),
    height: viewOf(header).getUint32(4),
    depth,
    samples: kind.samples,
    interlaced: interlace === 1,
    palette: colourType === INDEXED ? palette : undefined,
    transparency,
  };
  const { width, height, samples } = layout;
  return {
    file,
    width,
    height,
    orientation: exif ? await exifOrientation(exif) : 1,
    sampleType: depth === 16 ? 'uint16' : 'uint8',
    mayHaveColour: samples > 2 || colourType === INDEXED,
    lossy: false,
    async decode() {
      if ((width * height * samples * depth) / 8 > MAX_RATIO * file.size) throw refusal(file, 'the PNG is cut short');
      const pixels = await decodePng(layout, compressedPixels(file, pixelsAt));
      if (!pixels) throw damaged(file);
      return pixels;
    },
  };
}
