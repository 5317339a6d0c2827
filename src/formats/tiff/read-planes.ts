// Fetches planes in as few Blob reads as pays, and decodes them.
import type { NamedBlob, Samples } from '../../core/stack.ts';
import { otherThreadsFor } from '../decoders.ts';
import { CHEAP_GAP } from '../read-ahead.ts';
import { readBlob } from '../read-blob.ts';
import { UNCOMPRESSED } from './codecs.ts';
import { decodeChunks } from './decode-chunks.ts';
import { chunkArea, chunksPerPlane, type Encoding, rowBytes } from './page.ts';
import type { Chunk } from './page-table.ts';
import { HOST_IS_LITTLE_ENDIAN, isNative, SAMPLE_ARRAYS, swapBytes, toSamples } from './samples.ts';

/** A chunk, and the plane of the result that it belongs to. */
interface Member {
  chunk: Chunk;
  plane: number;
}

/** One Blob read and the chunks in it. */
interface Run {
  file: NamedBlob;
  start: number;
  end: number;
  members: Member[];
}

/** Bounds the memory held beside the result. Larger reads are no faster. */
const RUN_BYTES = 8 * 1024 * 1024;
const READS_IN_FLIGHT = 4;
/** Decoded. It takes a thread a few milliseconds. */
const PIECE_BYTES = 2 ** 18;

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

async function decodeRun(run: Run, sample: number, out: Samples): Promise<void> {
  const bytes = await readBlob(run.file, run.start, run.end);
  const pieces = piecesOf(run.members).map(async (members) => {
    const { encoding, offset } = members[0].chunk;
    const storedOf = (from: number, { chunk }: Member) =>
      bytes.subarray(from - run.start, chunk.offset + chunk.length - run.start);
    if (isVerbatim(encoding)) {
      for (const member of members) placeVerbatim(member, storedOf(member.chunk.offset, member), out);
      return;
    }
    const { file, codec, ...layout } = encoding;
    const chunks = members.map(({ chunk: { index, offset, length } }) => ({ index, offset, length }));
    const task = {
      name: file.name,
      layout,
      sample,
      start: offset,
      bytes: storedOf(offset, members[members.length - 1]),
      chunks,
    };
    const elsewhere = otherThreadsFor(members.length * chunkBytes(encoding));
    place(members, await (elsewhere?.chunks({ ...task, bytes: task.bytes.slice() }) ?? decodeChunks(task)), out);
  });
  await Promise.all(pieces);
}

function chunkBytes(encoding: Encoding): number {
  return encoding.chunkHeight * rowBytes(encoding);
}

/** Neighbours that are stored alike, few enough for the pieces of one frame to keep several threads busy. */
function piecesOf(members: Member[]): Member[][] {
  const pieces: Member[][] = [];
  for (const member of members) {
    const { encoding } = member.chunk;
    const piece = pieces.at(-1);
    if (piece?.[0].chunk.encoding === encoding && piece.length * chunkBytes(encoding) < PIECE_BYTES) piece.push(member);
    else pieces.push([member]);
  }
  return pieces;
}

function placeVerbatim({ chunk: { encoding }, plane }: Member, stored: Uint8Array, out: Samples): void {
  const target = new Uint8Array(out.buffer, out.byteOffset + plane * stored.length, stored.length);
  if (encoding.littleEndian === HOST_IS_LITTLE_ENDIAN) {
    target.set(stored);
    return;
  }
  // Swapping needs an aligned start.
  const swapped = stored.slice();
  swapBytes(swapped, encoding.bits / 8);
  target.set(swapped);
}

function place(members: Member[], values: Samples, out: Samples): void {
  let from = 0;
  for (const { chunk, plane } of members) {
    const { width, height } = chunk.encoding;
    const { x, y, columns, rows } = chunkArea(chunk.encoding, chunk.index);
    // Rows of full width go in one copy.
    const [length, count] = columns === width ? [columns * rows, 1] : [columns, rows];
    for (let row = 0; row < count; row++, from += length) {
      out.set(values.subarray(from, from + length), (plane * height + y + row) * width + x);
    }
  }
}
