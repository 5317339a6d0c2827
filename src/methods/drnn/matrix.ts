// Matrices on the CPU, and their way to the GPU and back.
import type { DenseLayer } from '../../core/model.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { matmul } from '../../operators/matmul.ts';
import { roundUp } from './network.ts';

/** Row-major. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

export function weightsOf({ inputs, outputs, weight }: DenseLayer): Matrix {
  return { rows: outputs, columns: inputs, values: weight };
}

/** The part of this size whose corner is at (`top`, `left`). Outside the matrix, which they may be, it is zero. */
export function reframed(matrix: Matrix, rows: number, columns: number, top = 0, left = 0): Matrix {
  const values = new Float32Array(rows * columns);
  const [from, to] = [Math.max(0, left), Math.min(matrix.columns, left + columns)];
  for (let row = Math.max(0, top); row < Math.min(matrix.rows, top + rows); row++) {
    const start = row * matrix.columns;
    values.set(matrix.values.subarray(start + from, start + to), (row - top) * columns + from - left);
  }
  return { rows, columns, values };
}

/** Padded with zeros to whole quads, as `matmul` takes it. */
export function uploadMatrix(arena: Arena, label: string, matrix: Matrix): GPUBuffer {
  return arena.filled(label, reframed(matrix, roundUp(matrix.rows, 4), roundUp(matrix.columns, 4)).values);
}

export async function downloadMatrix(gpu: Gpu, buffer: GPUBuffer, rows: number, columns: number): Promise<Matrix> {
  const padded = roundUp(columns, 4);
  return reframed({ rows, columns: padded, values: await download(gpu, buffer, rows * padded) }, rows, columns);
}

export function multiply(job: Job, a: Matrix, b: Matrix): Promise<Matrix> {
  return Arena.during(job.gpu, async (arena) => {
    const [rows, columns, inner] = [a.rows, b.columns, b.rows].map((size) => roundUp(size, 4));
    const c = arena.storage('product', rows * columns);
    const operands = { a: uploadMatrix(arena, 'left factor', a), b: uploadMatrix(arena, 'right factor', b), c };
    await job.run([matmul(arena, { rows, columns, inner }, operands)]);
    return downloadMatrix(job.gpu, c, a.rows, b.columns);
  });
}

export function scaled(values: Float32Array, factor: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = factor * values[i];
  return result;
}

export function identity(size: number): Matrix {
  return { rows: size, columns: size, values: new Float32Array(size * size).map((_, i) => (i % (size + 1) ? 0 : 1)) };
}

export function rowOf({ columns, values }: Matrix, row: number): Float32Array {
  return values.subarray(row * columns, (row + 1) * columns);
}

export function rowsOf(matrix: Matrix, rows: number[]): Matrix {
  const { columns } = matrix;
  const values = new Float32Array(rows.length * columns);
  for (const [i, row] of rows.entries()) values.set(rowOf(matrix, row), i * columns);
  return { rows: rows.length, columns, values };
}
