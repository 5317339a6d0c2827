// Arithmetic on long vectors, which is all that the optimizers know of a network. Lengths are multiples of 4.
import dotSource from '../../shaders/optimizers/dot.wgsl?raw';
import normaliseSource from '../../shaders/optimizers/normalise.wgsl?raw';
import scaleAddSource from '../../shaders/optimizers/scale-add.wgsl?raw';
import workgroupSource from '../../shaders/workgroup.wgsl?raw';
import { sum } from '../core/statistics.ts';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import { Downloader } from '../gpu/transfer.ts';
import { sumRows } from '../operators/sum-rows.ts';

export interface Span {
  start: number;
  length: number;
}

/** y = gain · x + keep · y. */
export interface ScaleAdd {
  /** Holds for the dispatches that are run after it. */
  set(gain: number, keep: number): ScaleAdd;
  bind(x: GPUBuffer, y: GPUBuffer): Dispatch;
}

export type Dot = (job: Job, x: GPUBuffer, y: GPUBuffer) => Promise<number>;

/** Quads that one thread of a dot product sums. */
const RUN = 64;

const shaderOf = (label: string, source: string) => ({ label, sources: [workgroupSource, source] });

/** The span must start on a multiple of 64. */
export function part(buffer: GPUBuffer, { start, length }: Span): GPUBufferBinding {
  return { buffer, offset: 4 * start, size: 4 * length };
}

export function createScaleAdd(arena: Arena, length: number, xStart = 0, yStart = 0): ScaleAdd {
  const places = [length / 4, xStart / 4, yStart / 4];
  const terms = arena.uniform('terms', packUniform(places, [0, 0]));
  const scaleAdd: ScaleAdd = {
    set: (gain, keep) => {
      arena.gpu.write(terms, packUniform(places, [gain, keep]));
      return scaleAdd;
    },
    bind: (x, y) =>
      arena.gpu.bind(shaderOf('scale and add', scaleAddSource), { terms, x, y }, length / 512, 20 * length),
  };
  return scaleAdd;
}

/** A dot product that is read back. */
export function createDot(arena: Arena, length: number): Dot {
  const { bind, sums } = createDots(arena, 1, length);
  const downloader = new Downloader(arena, sums);
  return async (job, x, y) => {
    await job.run(bind(x, y));
    return sum(await downloader.download(4));
  };
}

/** Scales each of the `count` vectors in `x` to length 1. */
export function normalise(arena: Arena, x: GPUBuffer, count: number, length: number): Dispatch[] {
  const { bind, sums: squares, vectors } = createDots(arena, count, length);
  const total = count * length;
  const shader = shaderOf('normalise', normaliseSource);
  return [...bind(x, x), arena.gpu.bind(shader, { vectors, squares, x }, total / 512, 20 * total)];
}

/** `sums` has a quad for each pair of vectors, which adds up to their product. */
function createDots(
  arena: Arena,
  count: number,
  length: number,
): { bind(x: GPUBuffer, y: GPUBuffer): Dispatch[]; sums: GPUBuffer; vectors: GPUBuffer } {
  const threads = Math.ceil(length / 4 / RUN);
  const vectors = arena.uniform('vectors', packUniform([count, length / 4, threads]));
  const partials = arena.storage('partial products', 4 * count * threads);
  const { dispatches, sums } = sumRows(arena, { buffer: partials, blocks: count, rows: threads, columns: 4 });
  const bind = (x: GPUBuffer, y: GPUBuffer): Dispatch[] => [
    arena.gpu.bind(
      shaderOf('dot', dotSource),
      { vectors, x, y, partials },
      (count * threads) / 64,
      20 * count * length,
    ),
    ...dispatches,
  ];
  return { bind, sums: sums.buffer, vectors };
}
