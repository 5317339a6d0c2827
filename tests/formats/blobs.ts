import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { NamedBlob, PixelSource, Series } from '../../src/core/stack.ts';

export const FIXTURES = join(import.meta.dirname, '../fixtures/tiff');

/** A file of any size that is zero outside its pieces, which are keyed by offset. It counts its reads. */
export function sparseBlob(name: string, size: number, pieces: [number, Uint8Array][]) {
  const blob = {
    name,
    size,
    reads: 0,
    bytesRead: 0,
    slice: (start: number, end: number) => ({
      async arrayBuffer() {
        const out = new Uint8Array(Math.min(end, size) - start);
        for (const [at, bytes] of pieces) {
          if (at >= end || at + bytes.length <= start) continue;
          out.set(bytes.subarray(Math.max(0, start - at), end - at), Math.max(0, at - start));
        }
        blob.reads++;
        blob.bytesRead += out.length;
        return out.buffer;
      },
    }),
  };
  return blob;
}

export function blobOf(name: string, content: Uint8Array | string) {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return sparseBlob(name, bytes.length, [[0, bytes]]);
}

export function fixture(path: string, name = basename(path)): NamedBlob {
  return blobOf(name, readFileSync(join(FIXTURES, path)));
}

export async function bytesOf(file: NamedBlob): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, file.size).arrayBuffer());
}

export async function joined(pieces: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const all: Uint8Array[] = [];
  for await (const piece of pieces) all.push(piece);
  return Buffer.concat(all);
}

/** The top left pixel of every frame of a series. */
export async function corners(stack: PixelSource, series: Partial<Series> = {}): Promise<number[]> {
  const { width, height, frames } = await stack.indexed;
  const values = await stack.read({ channel: 0, position: 0, ...series }, 0, frames);
  return Array.from({ length: frames }, (_, frame) => values[frame * width * height]);
}

/** Runs `before` ahead of each read that starts at or past `offset`. */
export function intercepted(file: NamedBlob, offset: number, before: () => Promise<void>): NamedBlob {
  return {
    ...file,
    slice: (start, end) => ({
      async arrayBuffer() {
        if (start >= offset) await before();
        return file.slice(start, end).arrayBuffer();
      },
    }),
  };
}
