// What the machine itself allows, measured in the same run.
import { open } from 'node:fs/promises';
import { Arena } from '../../src/gpu/arena.ts';
import type { Job } from '../../src/gpu/job.ts';
import { matmul } from '../../src/operators/matmul.ts';
import { typical } from './timing.ts';

export interface Ceilings {
  /** Read and written together. */
  bytesPerMs: number;
  /** Of a large square product. Each is a multiplication and an addition. */
  productsPerMs: number;
}

const REPEATS = 8;

export function ceilingsOf(job: Job): Promise<Ceilings> {
  const { gpu } = job;
  return Arena.during(gpu, async (arena) => {
    const side = gpu.adapter.software ? 1024 : 4096;
    const floats = gpu.adapter.software ? 2 ** 23 : 2 ** 25;
    const [a, b, c] = ['a', 'b', 'c'].map((label) => arena.storage(label, floats));
    const product = matmul(arena, { rows: side, columns: side, inner: side }, { a, b, c });
    const each = async (record: () => void): Promise<number> =>
      (await typical(() => {
        for (let i = 0; i < REPEATS; i++) record();
        return gpu.settled();
      })) / REPEATS;
    return {
      bytesPerMs: (8 * floats) / (await each(() => gpu.overwrite(a, b))),
      productsPerMs: side ** 3 / (await each(() => gpu.record(product))),
    };
  });
}

export function readingMs(path: string): Promise<number> {
  const piece = new Uint8Array(2 ** 23);
  return typical(async () => {
    const file = await open(path);
    while ((await file.read(piece)).bytesRead > 0);
    await file.close();
  });
}
