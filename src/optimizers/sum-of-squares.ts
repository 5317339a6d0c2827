import { sum } from '../core/statistics.ts';
import type { Arena } from '../gpu/arena.ts';
import { sumRuns } from '../operators/sum-rows.ts';
import type { LeastSquares } from './hessian-free.ts';

/** The sum of several losses over the same parameters. */
export function sumOfSquares(arena: Arena, parts: LeastSquares[]): LeastSquares {
  const { gpu } = arena;
  const { size } = parts[0];
  const direction = arena.storage('direction', size);
  const products = arena.storage('products', parts.length * size);
  const total = sumRuns(arena, { buffer: products, blocks: 1, rows: parts.length, columns: size }, parts.length);
  const each = async <T>(work: (part: LeastSquares) => Promise<T>): Promise<T[]> => {
    const results: T[] = [];
    for (const part of parts) results.push(await work(part));
    return results;
  };
  return {
    size,
    direction,
    product: total.sums.buffer,
    loss: async (job, parameters) => sum(await each((part) => part.loss(job, parameters))),
    gradient: async (job) =>
      (await each((part) => part.gradient(job))).reduce((a, b) => a.map((value, i) => value + b[i])),
    sketch: async (job, seed) =>
      Float32Array.from((await each((part) => part.sketch(job, seed))).flatMap((rows) => [...rows])),
    async multiply(job) {
      for (const [i, part] of parts.entries()) {
        gpu.overwrite(part.direction, direction);
        await part.multiply(job);
        gpu.commands().copyBufferToBuffer(part.product, 0, products, 4 * i * size, 4 * size);
      }
      await job.run(total.dispatches);
    },
  };
}
