// Runs under Node and in a browser's worker alike.
import type { NamedBlob } from '../../src/core/stack.ts';
import { batchesOf, type FrameRange, prefetched } from '../../src/engine/batches.ts';
import { openStack } from '../../src/formats/open-stack.ts';

export interface Measures {
  frames: number;
  firstFrameMs: number;
  indexedMs: number;
  readMs: number;
  plainMs: number;
  /** The longest that the thread could not have drawn while it read. */
  longestPauseMs: number;
}

const SERIES = { channel: 0, position: 0 };
const PLAIN_BYTES = 2 ** 23;
const ROUNDS = 10;

/** Like the reader, it keeps one read ahead. */
async function readPlainly(file: NamedBlob, start: number, end: number): Promise<void> {
  let waiting: Promise<unknown> | undefined;
  for (let at = start; at < end; at += PLAIN_BYTES) {
    const ready = waiting;
    waiting = file.slice(at, Math.min(end, at + PLAIN_BYTES)).arrayBuffer();
    await ready;
  }
  await waiting;
}

async function timed(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Reads every frame and nothing else, for the sake of the memory that this takes. */
export async function readThrough(file: NamedBlob): Promise<void> {
  const stack = await openStack([file]);
  const info = await stack.indexed;
  for await (const _ of prefetched(stack, SERIES, batchesOf({ first: 0, count: info.frames }, info)));
}

/** The reader and plain reads take turns over each tenth of the file, so that a busy machine slows both alike. */
export async function measure(file: NamedBlob): Promise<Measures> {
  const start = performance.now();
  const stack = await openStack([file]);
  await stack.read(SERIES, 0, 1);
  const firstFrameMs = performance.now() - start;
  const info = await stack.indexed;
  const indexedMs = performance.now() - start;

  let longestPauseMs = 0;
  const readFrames = async (range: FrameRange): Promise<void> => {
    let [frame, tick] = [range.first, performance.now()];
    const timer = setInterval(() => {
      longestPauseMs = Math.max(longestPauseMs, performance.now() - tick);
      tick = performance.now();
    }, 1);
    for await (const values of prefetched(stack, SERIES, batchesOf(range, info))) {
      for (let at = 0; at < values.length; at += info.width * info.height, frame++) {
        if (values[at] !== frame % 2 ** 16) throw new Error(`Frame ${frame} holds ${values[at]}.`);
      }
    }
    clearInterval(timer);
  };
  let [readMs, plainMs] = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const span = (whole: number) => [round, round + 1].map((end) => Math.floor((end * whole) / ROUNDS));
    const [[first, last], [from, to]] = [span(info.frames), span(file.size)];
    const plainly = () => timed(() => readPlainly(file, from, to));
    // The first pass fills the system's cache for both.
    await plainly();
    if (round % 2 === 0) plainMs += await plainly();
    readMs += await timed(() => readFrames({ first, count: last - first }));
    if (round % 2 === 1) plainMs += await plainly();
  }
  return { frames: info.frames, firstFrameMs, indexedMs, readMs, plainMs, longestPauseMs };
}
