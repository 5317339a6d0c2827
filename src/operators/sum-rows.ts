import sumRowsSource from '../../shaders/sum-rows.wgsl?raw';
import workgroupSource from '../../shaders/workgroup.wgsl?raw';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';

/** `blocks` row-major matrices, back to back. `columns` is a multiple of 4. */
export interface Matrices {
  buffer: GPUBuffer;
  blocks: number;
  rows: number;
  columns: number;
}

export interface Sums {
  dispatches: Dispatch[];
  sums: Matrices;
}

const LONGEST_RUN = 32;
const shader = { label: 'sum rows', sources: [workgroupSource, sumRowsSource] };

/** Replaces each run of `length` rows by its sum, in `output` or a new buffer. */
export function sumRuns(arena: Arena, input: Matrices, length: number, output?: GPUBufferBinding): Sums {
  const { blocks, columns } = input;
  const rows = Math.ceil(input.rows / length);
  const buffer = output?.buffer ?? arena.storage('sums', blocks * rows * columns);
  const runs = arena.uniform('runs', packUniform([blocks, input.rows, columns / 4, length]));
  const bindings = { runs, input: input.buffer, output: output ?? buffer };
  return {
    dispatches: [arena.gpu.bind(shader, bindings, (blocks * rows * columns) / 256, 4 * blocks * input.rows * columns)],
    sums: { buffer, blocks, rows, columns },
  };
}

/** Sums each matrix down to one row. */
export function sumRows(arena: Arena, input: Matrices): Sums {
  const first = sumRuns(arena, input, LONGEST_RUN);
  if (first.sums.rows === 1) return first;
  const rest = sumRows(arena, first.sums);
  return { dispatches: [...first.dispatches, ...rest.dispatches], sums: rest.sums };
}
