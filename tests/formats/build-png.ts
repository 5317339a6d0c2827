// A plain PNG writer, after the specification, for the kinds of file that encoders at hand do not make.
import { deflateSync } from 'node:zlib';
import CRC32 from 'crc-32';

export interface PngSpec {
  width: number;
  height: number;
  depth: number;
  colourType: 0 | 2 | 3 | 4 | 6;
  /** Interleaved. */
  values: number[];
  interlaced?: boolean;
  /** Used in turn, row after row. */
  filters?: number[];
  chunks?: Record<string, ArrayLike<number>>;
}

export const SAMPLES = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const PASSES = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777'];

function chunk(type: string, content: ArrayLike<number>): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), Uint8Array.from(content), Buffer.alloc(4)]);
  bytes.writeUInt32BE(content.length);
  bytes.writeInt32BE(CRC32.buf(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

function predict(filter: number, a: number, b: number, c: number): number {
  const nearest = [a, b, c].sort((p, q) => Math.abs(a + b - c - p) - Math.abs(a + b - c - q))[0];
  return [0, a, b, (a + b) >> 1, nearest][filter] ?? 0;
}

function scanlines({ width, depth, colourType, values, interlaced, filters = [0] }: PngSpec): number[] {
  const samples = SAMPLES[colourType];
  const step = Math.ceil((samples * depth) / 8);
  const out: number[] = [];
  for (const pass of interlaced ? '1234567' : '1') {
    let above: number[] = [];
    for (let y = 0; y * width * samples < values.length; y++) {
      const bits = values
        .slice(y * width * samples, (y + 1) * width * samples)
        .filter((_, i) => !interlaced || PASSES[y % 8][Math.floor(i / samples) % 8] === pass)
        .map((value) => value.toString(2).padStart(depth, '0'));
      if (bits.length === 0) continue;
      const row = Array.from(bits.join('').matchAll(/.{1,8}/g), ([byte]) => Number.parseInt(byte.padEnd(8, '0'), 2));
      const filter = filters[y % filters.length];
      out.push(
        filter,
        ...row.map((x, i) => x - predict(filter, row[i - step] ?? 0, above[i] ?? 0, above[i - step] ?? 0)),
      );
      above = row;
    }
  }
  return out;
}

export function buildPng(spec: PngSpec): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, spec.depth, spec.colourType, 0, 0, spec.interlaced ? 1 : 0]);
  header.writeUInt32BE(spec.width, 0);
  header.writeUInt32BE(spec.height, 4);
  const data = deflateSync(Uint8Array.from(scanlines(spec)));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', header),
    ...Object.entries(spec.chunks ?? {}).map(([type, content]) => chunk(type, content)),
    chunk('IDAT', data.subarray(0, 5)),
    chunk('IDAT', data.subarray(5)),
    chunk('IEND', []),
  ]);
}
