import { decompressLzw } from './lzw.ts';

/** Returns at most `capacity` bytes, and fewer if the data holds fewer. Throws on damaged data. */
export type Decompress = (bytes: Uint8Array, capacity: number) => Uint8Array;

export interface Codec {
  name: string;
  /** No valid stream expands by more, so a page that needs more is refused before anything is allocated. */
  maxRatio: number;
  load(): Promise<Decompress>;
}

export const UNCOMPRESSED: Codec = { name: 'uncompressed', maxRatio: 1, load: async () => (bytes) => bytes };

const LZW: Codec = { name: 'LZW', maxRatio: 4096, load: async () => decompressLzw };

const DEFLATE: Codec = {
  name: 'Deflate',
  maxRatio: 1032,
  async load() {
    const { unzlibSync } = await import('fflate');
    return (bytes, capacity) => unzlibSync(bytes, { out: new Uint8Array(capacity) });
  },
};

const ZSTANDARD: Codec = {
  name: 'Zstandard',
  maxRatio: 32_768,
  async load() {
    const { decompress } = await import('fzstd');
    // Given a buffer, fzstd keeps within it but does not say how much it filled.
    return (bytes, capacity) => decompress(bytes, new Uint8Array(capacity)).subarray(0, zstandardSize(bytes));
  },
};

const PACKBITS: Codec = { name: 'PackBits', maxRatio: 64, load: async () => unpackRuns };

/** The content size in a Zstandard frame header, which is optional. */
function zstandardSize(bytes: Uint8Array): number | undefined {
  const flags = bytes[4];
  const singleSegment = (flags >> 5) & 1;
  const start = 6 - singleSegment + [0, 1, 2, 4][flags & 3];
  const length = [singleSegment, 2, 4, 8][flags >> 6];
  if (length === 0) return undefined;
  return (
    bytes.subarray(start, start + length).reduceRight((size, byte) => size * 256 + byte) + (length === 2 ? 256 : 0)
  );
}

function unpackRuns(bytes: Uint8Array, capacity: number): Uint8Array {
  const out = new Uint8Array(capacity);
  let filled = 0;
  for (let at = 0; at < bytes.length - 1 && filled < capacity; ) {
    const code = bytes[at++];
    if (code < 128) {
      const literal = bytes.subarray(at, at + Math.min(code + 1, capacity - filled));
      out.set(literal, filled);
      filled += literal.length;
      at += code + 1;
    } else if (code > 128) {
      out.fill(bytes[at++], filled, filled + 257 - code);
      filled += 257 - code;
    }
  }
  return out.subarray(0, filled);
}

export const CODECS: Record<number, Codec | undefined> = {
  1: UNCOMPRESSED,
  5: LZW,
  8: DEFLATE,
  32773: PACKBITS,
  32946: DEFLATE,
  34926: ZSTANDARD,
  50000: ZSTANDARD,
};

/** Schemes that people meet but that are not read, so that a refusal can name them. */
export const OTHER_CODECS: Record<number, string | undefined> = {
  3: 'CCITT fax',
  4: 'CCITT fax',
  6: 'JPEG',
  7: 'JPEG',
  33003: 'JPEG 2000',
  33005: 'JPEG 2000',
  34712: 'JPEG 2000',
  34925: 'LZMA',
  50001: 'WebP',
  50002: 'JPEG XL',
};
