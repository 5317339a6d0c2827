import matmulSource from '../../shaders/matmul/matmul.wgsl?raw';
import plusSource from '../../shaders/matmul/plus.wgsl?raw';
import productSource from '../../shaders/matmul/product.wgsl?raw';
import workgroupSource from '../../shaders/workgroup.wgsl?raw';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Bindings, Ending } from '../gpu/shader.ts';

/** C (rows × columns) = A (rows × inner) · B (inner × columns). Every size is a multiple of 4. */
export interface Product {
  rows: number;
  columns: number;
  inner: number;
  /** A is stored as inner × rows. */
  transposeA?: boolean;
  /** B is stored as columns × inner. */
  transposeB?: boolean;
  /** This many products at once, with the matrices of each operand back to back. */
  count?: number;
}

const PLAIN: Ending = { shader: { label: 'product', sources: [productSource] }, bindings: {} };
/** With fewer of the largest tiles than this, a big GPU would stand partly idle. */
const ENOUGH_TILES = 128;

/** The ending for C = `productGain` · A B + `addendGain` · `addend`. */
export function plus(arena: Arena, productGain: number, addendGain: number, addend: Bindings[string]): Ending {
  const gains = arena.uniform('gains', packUniform([], [productGain, addendGain]));
  return { shader: { label: 'plus', sources: [plusSource] }, bindings: { gains, addend } };
}

export function matmul(
  arena: Arena,
  { rows, columns, inner, transposeA = false, transposeB = false, count = 1 }: Product,
  operands: Record<'a' | 'b' | 'c', Bindings[string]>,
  ending: Ending = PLAIN,
): Dispatch {
  const { gpu } = arena;
  const side = gpu.smallWorkgroups ? 4 : (count * rows * columns) / 128 ** 2 < ENOUGH_TILES ? 8 : 16;
  const constants = {
    DOWN: side,
    ACROSS: columns <= 32 ? 4 : side,
    DEPTH: 16,
    // A software adapter takes seconds to compile the long form, and runs it no faster.
    UNROLLED: gpu.smallWorkgroups ? 1 : 16,
    TRANSPOSE_A: transposeA,
    TRANSPOSE_B: transposeB,
    ...ending.shader.constants,
  };
  return gpu.bind(
    {
      label: `matmul + ${ending.shader.label}`,
      sources: [workgroupSource, matmulSource, ...ending.shader.sources],
      constants,
    },
    {
      shape: arena.uniform('matmul shape', packUniform([rows, columns, inner, count])),
      ...operands,
      ...ending.bindings,
    },
    count * Math.ceil(rows / (8 * constants.DOWN)) * Math.ceil(columns / (8 * constants.ACROSS)),
    count * rows * columns * inner,
  );
}
