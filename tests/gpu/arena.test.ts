import { expect, test } from 'vitest';
import { Arena, packUniform } from '../../src/gpu/arena.ts';
import { countingDispatch } from '../support/counter.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();

test('bytes in use return to their baseline, even when the work throws', async () => {
  const { gpu } = host;
  await host.read(host.arena.storage('kept', 100));
  expect(gpu.bytesInUse).toBe(400);
  const work = Arena.during(gpu, async (arena) => {
    arena.storage('passing', 1000);
    arena.uniformSlots('slots', 2);
    throw new Error(`${gpu.bytesInUse} bytes`);
  });
  await expect(work).rejects.toThrow(`${400 + 4000 + 512} bytes`);
  expect(gpu.bytesInUse).toBe(400);
});

test('work that was recorded before an arena went still runs', async () => {
  const { gpu } = host;
  const kept = host.arena.storage('kept', 4);
  await Arena.during(gpu, async (arena) => {
    const counts = arena.filled('counts', Float32Array.of(1, 2, 3, 4));
    gpu.record(countingDispatch(gpu, counts));
    gpu.commands().copyBufferToBuffer(counts, 0, kept, 0, 16);
  });
  expect([...(await host.read(kept))]).toEqual([2, 3, 4, 5]);
});

test('a buffer too large to bind is refused in words, and the device carries on', async () => {
  expect(() => host.arena.storage('tape', 2 ** 25 + 1)).toThrow('129 MiB (tape); the GPU allows 128 MiB');
  await expect(host.gpu.settled()).resolves.toBeUndefined();
});

test('a uniform holds its integers, then its floats, in whole quads', () => {
  expect([...packUniform([-1, 2, 3], [1, -2])]).toEqual([-1, 2, 3, 0x3f800000, 0xc0000000 | 0, 0, 0, 0]);
});
