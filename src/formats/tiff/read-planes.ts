// Fetches planes in as few Blob reads as pays, and decodes them.
import type { NamedBlob, Samples } from '../../core/stack.ts';
import { CHEAP_GAP } from '../read-ahead.ts';
import { readBlob } from '../read-blob.ts';
import { UNCOMPRESSED } from './codecs.ts';
import { decodeChunk } from './decode-chunk.ts';
import { chunksPerPlane, type Encoding } from './page.ts';
import type { Chunk } from './page-table.ts';
import { HOST_IS_LITTLE_ENDIAN, isNative, SAMPLE_ARRAYS, swapBytes, toSamples } from './samples.ts';

/** One Blob read and the chunks in it, each with the plane that it belongs to. */
interface Run {
  file: NamedBlob;
  start: number;
  end: number;
  members: { chunk: Chunk; plane: number }[];
}

/** Bounds the memory held beside the result. Larger reads are no faster. */
const RUN_BYTES = 8 * 1024 * 1024;
const READS_IN_FLIGHT = 4;

function mergeIntoRuns(planes: Chunk[][], runBytes: number): Run[] {
  const runs: Run[] = [];
  planes.forEach((chunks, plane) => {
    for (const chunk of chunks) {
      const { file } = chunk.encoding;
      const end = chunk.offset + chunk.length;
      const run = runs.at(-1);
      const follows = run?.file === file && chunk.offset >= run.end && chunk.offset - run.end <= CHEAP_GAP;
      if (follows && end - run.start <= runBytes) {
        run.end = end;
        run.members.push({ chunk, plane });
      } else {
        runs.push({ file, start: chunk.offset, end, members: [{ chunk, plane }] });
      }
    }
  });
  return runs;
}

/** The plane lies in the file as it will in memory, byte order aside. */
function isVerbatim(encoding: Encoding): boolean {
  const whole = encoding.chunkWidth === encoding.width && chunksPerPlane(encoding) === 1;
  return whole && encoding.codec === UNCOMPRESSED && encoding.interleaved === 1 && isNative(encoding);
}

/** The buffer that was read becomes the result. Directories between the planes are closed up in place. */
async function readVerbatim({ file, start, end, members }: Run): Promise<Samples> {
  const bytes = await readBlob(file, start, end);
  let filled = 0;
  for (const { chunk } of members) {
    const from = chunk.offset - start;
    if (from !== filled) bytes.copyWithin(filled, from, from + chunk.length);
    filled += chunk.length;
  }
  const { encoding } = members[0].chunk;
  const pixels = bytes.subarray(0, filled);
  if (encoding.littleEndian !== HOST_IS_LITTLE_ENDIAN) swapBytes(pixels, encoding.bits / 8);
  return toSamples(pixels, encoding);
}

/** One sample of each of `planes`, back to back. The result may be a view of a slightly longer buffer. */
export async function readPlanes(planes: Chunk[][], sample: number, shape: Encoding): Promise<Samples> {
  const pixels = shape.width * shape.height;
  const Values = SAMPLE_ARRAYS[shape.sampleType];
  if (planes.every(([chunk]) => isVerbatim(chunk.encoding))) {
    const whole = mergeIntoRuns(planes, 1.25 * planes.length * pixels * Values.BYTES_PER_ELEMENT);
    if (whole.length === 1) return readVerbatim(whole[0]);
  }

  const out = new Values(planes.length * pixels);
  const queue = mergeIntoRuns(planes, RUN_BYTES).reverse();
  const drain = async () => {
    for (let run = queue.pop(); run; run = queue.pop()) await decodeRun(run, sample, out);
  };
  try {
    await Promise.all(Array.from({ length: READS_IN_FLIGHT }, drain));
  } finally {
    // After a failure, the other readers stop too.
    queue.length = 0;
  }
  return out;
}

async function decodeRun({ file, start, end, members }: Run, sample: number, out: Samples): Promise<void> {
  const bytes = await readBlob(file, start, end);
  let { codec } = members[0].chunk.encoding;
  let decompress = await codec.load();
  for (const { chunk, plane } of members) {
    if (chunk.encoding.codec !== codec) {
      codec = chunk.encoding.codec;
      decompress = await codec.load();
    }
    const pixels = chunk.encoding.width * chunk.encoding.height;
    const stored = bytes.subarray(chunk.offset - start, chunk.offset - start + chunk.length);
    const target = out.subarray(plane * pixels, (plane + 1) * pixels);
    if (isVerbatim(chunk.encoding) && chunk.encoding.littleEndian === HOST_IS_LITTLE_ENDIAN) {
      new Uint8Array(target.buffer, target.byteOffset, target.byteLength).set(stored);
    } else {
      decodeChunk(chunk, stored, decompress, sample, target);
    }
  }
}
