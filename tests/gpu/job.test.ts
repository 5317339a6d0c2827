import { expect, test } from 'vitest';
import { Cancelled } from '../../src/core/errors.ts';
import { Job } from '../../src/gpu/job.ts';
import { countingDispatch } from '../support/counter.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();

/** Each dispatch claims to cost far more than the last, so it ends a slice however fast the adapter is. */
function slicesOn(counts, slices) {
  return Array.from({ length: slices }, (_, i) => countingDispatch(host.gpu, counts, 10 ** (9 + i)));
}

test('a job gives way after each slice, and slicing loses nothing', async () => {
  const counts = host.arena.storage('counts', 4);
  const seen = [];
  const waitForTurn = async () => seen.push((await host.read(counts))[0]);
  await new Job(host.gpu, { waitForTurn }).run(slicesOn(counts, 4));
  expect(seen).toEqual([1, 2, 3, 4]);
});

test('a cancelled job stops at the end of its slice, and the next job runs', async () => {
  const counts = host.arena.storage('counts', 4);
  const controller = new AbortController();
  let turns = 0;
  const waitForTurn = async () => ++turns === 2 && controller.abort();
  const job = new Job(host.gpu, { signal: controller.signal, waitForTurn });
  await expect(job.run(slicesOn(counts, 9))).rejects.toThrow(Cancelled);
  expect(await host.read(counts, 1)).toEqual(Float32Array.of(2));
  await host.job.run(slicesOn(counts, 3));
  expect(await host.read(counts, 1)).toEqual(Float32Array.of(5));
});

test('a long run of dispatches that cost next to nothing can be cancelled too', async () => {
  const count = countingDispatch(host.gpu, host.arena.storage('counts', 4));
  const job = new Job(host.gpu, { signal: AbortSignal.abort() });
  await expect(job.run(Array(10_000).fill(count))).rejects.toThrow(Cancelled);
});
