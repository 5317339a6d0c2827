// A bare little-endian TIFF builder for layouts that are too large, or too odd, to keep as fixtures.
import { sparseBlob } from './blobs.ts';

export interface PageSpec {
  pixels: Uint8Array | Uint16Array | BigInt64Array;
  /** Added to, or in place of, the tags of a 4 x 2 uint16 page. Strip offsets count from the page's pixels. */
  tags?: Record<number, number | number[] | string | Uint8Array>;
}

interface Options {
  big?: boolean;
  /** Unused bytes after each page. */
  gap?: number;
}

export function flatPage(value: number, tags?: PageSpec['tags']): PageSpec {
  return { pixels: new Uint16Array(8).fill(value), tags };
}

/** Each page is its directory, its long values and then its pixels. Numbers are written as whole offsets' width. */
export function buildTiff(name: string, pages: PageSpec[], { big = false, gap = 0 }: Options = {}) {
  const word = big ? 8 : 4;
  const integer = (value: number, size = word) => {
    const bytes = Buffer.alloc(size);
    bytes.writeUIntLE(value, 0, Math.min(size, 6));
    return bytes;
  };
  const header = Buffer.concat([Buffer.from(big ? 'II+\0\x08\0\0\0' : 'II*\0'), integer(2 * word)]);
  const pieces: [number, Uint8Array][] = [[0, header]];
  let at = header.length;

  for (const [i, { pixels, tags }] of pages.entries()) {
    const all = { 256: 4, 257: 2, 258: 16, 273: 0, 279: pixels.byteLength, ...tags };
    const fields = Object.entries(all).map(([tag, value]) => {
      if (value instanceof Uint8Array) return { tag: Number(tag), type: 1, count: value.length, bytes: value };
      const isText = typeof value === 'string';
      const bytes = isText ? Buffer.from(`${value}\0`) : Buffer.concat([value].flat().map((item) => integer(item)));
      return { tag: Number(tag), type: isText ? 2 : big ? 16 : 4, count: bytes.length / (isText ? 1 : word), bytes };
    });
    const long = fields.filter(({ bytes }) => bytes.length > word).map(({ bytes }) => bytes);
    let valueAt = at + (big ? 8 : 2) + fields.length * (4 + 2 * word) + word;
    const pixelsAt = long.reduce((sum, bytes) => sum + bytes.length, valueAt);
    const next = pixelsAt + pixels.byteLength + gap;

    const offsets = fields.find(({ tag }) => tag === 273);
    offsets.bytes.set(Buffer.concat([all[273]].flat().map((offset) => integer(pixelsAt + offset))));

    const parts = [integer(fields.length, big ? 8 : 2)];
    for (const { tag, type, count, bytes } of fields) {
      const value = bytes.length > word ? integer(valueAt) : Buffer.concat([bytes], word);
      parts.push(integer(tag, 2), integer(type, 2), integer(count), value);
      if (bytes.length > word) valueAt += bytes.length;
    }
    const stored = new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.byteLength);
    pieces.push([at, Buffer.concat([...parts, integer(i + 1 < pages.length ? next : 0), ...long, stored])]);
    at = next;
  }
  return sparseBlob(name, at, gap === 0 ? [[0, Buffer.concat(pieces.map(([, bytes]) => bytes))]] : pieces);
}
