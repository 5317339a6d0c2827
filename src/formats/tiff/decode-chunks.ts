// From the stored bytes of strips and tiles to values.
import type { Samples } from '../../core/stack.ts';
import { refusal } from '../read-blob.ts';
import { CODECS, type Codec, type Decompress } from './codecs.ts';
import { chunkArea, type Layout, rowBytes } from './page.ts';
import { undoDifferences, undoFloatDifferences } from './predictors.ts';
import { HOST_IS_LITTLE_ENDIAN, SAMPLE_ARRAYS, swapBytes, toSamples, unpackBits } from './samples.ts';

/** Plain data, which can be sent to another thread. */
export interface ChunkTask {
  name: string;
  layout: Layout;
  /** Which sample of each pixel is wanted. */
  sample: number;
  /** The part of the file from `start` on. */
  bytes: Uint8Array<ArrayBuffer>;
  start: number;
  chunks: { index: number; offset: number; length: number }[];
}

/** The part of the frame that each chunk covers, one after another. */
export async function decodeChunks({ name, layout, sample, bytes, start, chunks }: ChunkTask): Promise<Samples> {
  const codec = CODECS[layout.compression] as Codec;
  const decompress = await codec.load();
  const { chunkWidth, interleaved } = layout;
  const areas = chunks.map(({ index }) => chunkArea(layout, index));
  const out = new SAMPLE_ARRAYS[layout.sampleType](areas.reduce((sum, { columns, rows }) => sum + columns * rows, 0));
  let filled = 0;
  for (const [i, { offset, length }] of chunks.entries()) {
    const { columns, rows } = areas[i];
    const expanded = expand(bytes.subarray(offset - start, offset - start + length), rows, layout, decompress);
    if (!expanded) throw refusal({ name }, `the ${codec.name} data at byte ${offset} is damaged`);
    const values = decodeRows(expanded, rows, layout);
    if (interleaved === 1 && columns === chunkWidth) {
      out.set(values, filled);
    } else {
      for (let row = 0; row < rows; row++) {
        const [from, to] = [row * chunkWidth * interleaved + (sample % interleaved), filled + row * columns];
        for (let x = 0; x < columns; x++) out[to + x] = values[from + x * interleaved];
      }
    }
    filled += columns * rows;
  }
  return out;
}

/** Undefined if the data is damaged. The codecs' own messages mean nothing to a user. */
function expand(stored: Uint8Array, rows: number, layout: Layout, decompress: Decompress): Uint8Array | undefined {
  const needed = rows * rowBytes(layout);
  try {
    const bytes = decompress(stored, layout.chunkHeight * rowBytes(layout));
    if (bytes.length < needed) return undefined;
    // The next steps work in place and need alignment, so uncompressed bytes are copied out of the shared read.
    return bytes === stored ? bytes.slice(0, needed) : bytes.subarray(0, needed);
  } catch {
    return undefined;
  }
}

function decodeRows(bytes: Uint8Array, rows: number, layout: Layout): Samples {
  const { bits, interleaved, predictor } = layout;
  const perRow = layout.chunkWidth * interleaved;
  if (bits % 8 !== 0) return unpackBits(bytes, bits, perRow, new SAMPLE_ARRAYS[layout.sampleType](rows * perRow));
  if (predictor === 3) return toSamples(undoFloatDifferences(bytes, bits / 8, perRow, interleaved), layout);
  if (layout.littleEndian !== HOST_IS_LITTLE_ENDIAN) swapBytes(bytes, bits / 8);
  if (predictor === 2) undoDifferences(bytes, bits / 8, perRow, interleaved);
  return toSamples(bytes, layout);
}
