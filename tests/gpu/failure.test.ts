// A failure stays with its device, so each test here has its own.
import { describe, expect, test } from 'vitest';
import { GpuError } from '../../src/core/errors.ts';
import { countingDispatch } from '../support/counter.ts';
import { useGpu } from '../support/gpu.ts';

describe('a validation error', () => {
  const host = useGpu();

  test('rejects the read instead of giving zeros, and every read after it', async () => {
    const counts = host.arena.storage('counts', 128);
    await host.job.run([countingDispatch(host.gpu, { buffer: counts, offset: 4, size: 16 })]);
    await expect(host.read(counts)).rejects.toThrow(/alignment/);
    await expect(host.read(counts)).rejects.toThrow(GpuError);
  });
});

describe('a shader that does not compile', () => {
  const host = useGpu();

  test('rejects with what the compiler said', async () => {
    await host.job.run([host.gpu.bind({ label: 'broken', sources: ['fn main() { missing(); }'] }, {}, 1, 1)]);
    await expect(host.gpu.settled()).rejects.toThrow(/missing/);
  });
});

describe('a lost device', () => {
  const host = useGpu();

  test('rejects the read', async () => {
    const counts = host.arena.storage('counts', 4);
    host.gpu.device.destroy();
    await expect(host.read(counts)).rejects.toThrow(GpuError);
  });
});
