import type { Samples } from '../../core/stack.ts';
import { refusal } from '../read-blob.ts';
import type { Decompress } from './codecs.ts';
import { chunkArea, type Encoding, rowBytes } from './page.ts';
import type { Chunk } from './page-table.ts';
import { undoDifferences, undoFloatDifferences } from './predictors.ts';
import { HOST_IS_LITTLE_ENDIAN, SAMPLE_ARRAYS, swapBytes, toSamples, unpackBits } from './samples.ts';

function expand({ encoding, offset }: Chunk, stored: Uint8Array, rows: number, decompress: Decompress): Uint8Array {
  const needed = rows * rowBytes(encoding);
  try {
    const bytes = decompress(stored, encoding.chunkHeight * rowBytes(encoding));
    // The next steps work in place and need alignment, so uncompressed bytes are copied out of the shared read.
    if (bytes.length >= needed) return bytes === stored ? bytes.slice(0, needed) : bytes.subarray(0, needed);
  } catch {
    // The codecs' own messages mean nothing to a user.
  }
  throw refusal(encoding.file, `the ${encoding.codec.name} data at byte ${offset} is damaged`);
}

function decodeRows(bytes: Uint8Array, rows: number, encoding: Encoding): Samples {
  const { bits, interleaved, predictor } = encoding;
  const perRow = encoding.chunkWidth * interleaved;
  if (bits % 8 !== 0) return unpackBits(bytes, bits, perRow, new SAMPLE_ARRAYS[encoding.sampleType](rows * perRow));
  if (predictor === 3) return toSamples(undoFloatDifferences(bytes, bits / 8, perRow, interleaved), encoding);
  if (encoding.littleEndian !== HOST_IS_LITTLE_ENDIAN) swapBytes(bytes, bits / 8);
  if (predictor === 2) undoDifferences(bytes, bits / 8, perRow, interleaved);
  return toSamples(bytes, encoding);
}

/** Decodes a strip or tile and puts one sample of each of its pixels in its place in `plane`. */
export function decodeChunk(chunk: Chunk, stored: Uint8Array, decompress: Decompress, sample: number, plane: Samples) {
  const { encoding } = chunk;
  const { width, chunkWidth, interleaved } = encoding;
  const { x, y, columns, rows } = chunkArea(encoding, chunk.index);
  const values = decodeRows(expand(chunk, stored, rows, decompress), rows, encoding);

  if (interleaved === 1 && chunkWidth === width) {
    plane.set(values, y * width);
    return;
  }
  for (let row = 0; row < rows; row++) {
    const from = row * chunkWidth * interleaved + (sample % interleaved);
    const to = (y + row) * width + x;
    if (interleaved === 1) plane.set(values.subarray(from, from + columns), to);
    else for (let i = 0; i < columns; i++) plane[to + i] = values[from + i * interleaved];
  }
}
