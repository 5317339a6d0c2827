// Writes PNG a band of rows at a time through the platform's Deflate, so a large picture never blocks its thread.
import CRC32 from 'crc-32';
import { viewOf } from './read-blob.ts';

export interface PngPicture {
  width: number;
  height: number;
  depth: 8 | 16;
  /** Grey, or red, green and blue. */
  planes: (Uint8Array | Uint16Array)[];
}

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const BAND_BYTES = 2 ** 20;
/** Each byte less the mean of those to its left and above, which suits smooth pictures with some noise. */
const AVERAGE_FILTER = 3;

export async function encodePng(picture: PngPicture): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height, depth, planes } = picture;
  const fits = planes.every((plane) => plane.length === width * height && 8 * plane.BYTES_PER_ELEMENT <= depth);
  if (!fits || (planes.length !== 1 && planes.length !== 3)) {
    throw new RangeError(`Expected 1 or 3 planes of ${width} x ${height} ${depth}-bit samples`);
  }
  const header = new Uint8Array(13);
  viewOf(header).setUint32(0, width);
  viewOf(header).setUint32(4, height);
  header.set([depth, planes.length === 3 ? 2 : 0], 8);

  const bands = filteredBands(picture);
  const source = new ReadableStream({
    pull(controller) {
      const { value } = bands.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
  const reader = source.pipeThrough(new CompressionStream('deflate')).getReader();
  const parts = [SIGNATURE, chunk('IHDR', header)];
  for (let next = await reader.read(); !next.done; next = await reader.read()) parts.push(chunk('IDAT', next.value));
  parts.push(chunk('IEND', new Uint8Array(0)));

  const file = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    file.set(part, at);
    at += part.length;
  }
  return file;
}

function chunk(type: string, content: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(content.length + 12);
  viewOf(bytes).setUint32(0, content.length);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(content, 8);
  viewOf(bytes).setInt32(bytes.length - 4, CRC32.buf(bytes.subarray(4, -4)));
  return bytes;
}

function* filteredBands({ width, height, depth, planes }: PngPicture): Generator<Uint8Array, undefined> {
  const size = depth / 8;
  const step = planes.length * size;
  const stride = 1 + width * step;
  const rowsPerBand = Math.ceil(BAND_BYTES / stride);
  // Each row has one blank pixel to its left.
  let row = new Uint8Array(step + width * step);
  let above = row.slice();
  for (let top = 0; top < height; top += rowsPerBand) {
    const band = new Uint8Array(Math.min(rowsPerBand, height - top) * stride);
    for (let at = 0, y = top; at < band.length; at += stride, y++) {
      for (const [channel, plane] of planes.entries()) {
        interleave(plane.subarray(y * width, (y + 1) * width), row.subarray(step + channel * size), size, step);
      }
      filter(row, above, step, band.subarray(at, at + stride));
      [row, above] = [above, row];
    }
    yield band;
  }
}

function interleave(values: Uint8Array | Uint16Array, row: Uint8Array, size: number, step: number): void {
  for (let x = 0; x < values.length; x++) row[x * step + size - 1] = values[x];
  if (size === 2) for (let x = 0; x < values.length; x++) row[x * step] = values[x] >> 8;
}

function filter(row: Uint8Array, above: Uint8Array, step: number, out: Uint8Array): void {
  out[0] = AVERAGE_FILTER;
  for (let i = step; i < row.length; i++) out[1 + i - step] = row[i] - ((row[i - step] + above[i]) >> 1);
}
