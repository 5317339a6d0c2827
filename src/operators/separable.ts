import separableSource from '../../shaders/blur/separable.wgsl?raw';
import { type Kernel, kernelRadius } from '../core/psf.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Ending } from '../gpu/shader.ts';
import { type Grid, gridLength } from './grid.ts';
import { overStrips, ROWS, stripCount } from './strips.ts';

/** H maps the grid onto its observed pixels; `gram` is HᵀH. */
export type BlurMode = 'forward' | 'adjoint' | 'gram';

/** Each radius is a pipeline to compile, so they are few. Past the last, the window outgrows the registers. */
const FUSED_RADII = [1, 2, 3, 4, 5, 6, 8];

/** The blur and its ending in one dispatch, or undefined if the kernel is too wide or not separable. */
export function createSeparableBlur(
  arena: Arena,
  grid: Grid,
  gridBuffer: GPUBuffer,
  kernel: Kernel,
): ((mode: BlurMode, field: GPUBuffer, ending: Ending) => Dispatch[]) | undefined {
  const radius = FUSED_RADII.find((candidate) => candidate >= kernelRadius(kernel));
  if (!kernel.factors || !radius) return undefined;
  const { column, row } = kernel.factors;
  const halo = Math.ceil(radius / 2);
  const constants = {
    // 128 strips fill the 16 KiB of workgroup storage that every device has.
    THREADS: arena.gpu.smallWorkgroups ? 32 : 128,
    RADIUS: radius,
    TAPS: 2 * radius + 1,
    HALO: halo,
    TALL: ROWS + 2 * radius,
    WIDE: 4 + 2 * radius,
    SPAN: 2 * halo + 1,
  };
  const tapsOf = (mode: BlurMode): GPUBuffer => {
    const taps = new Float32Array(4 * constants.TAPS);
    for (let offset = -radius; offset <= radius; offset++) {
      const impulse = Number(offset === 0);
      const pair = (line: Float64Array): number[] => [
        mode === 'adjoint' ? impulse : (line[(line.length >> 1) - offset] ?? 0),
        mode === 'forward' ? impulse : (line[(line.length >> 1) + offset] ?? 0),
      ];
      taps.set([...pair(column), ...pair(row)], 4 * (offset + radius));
    }
    return arena.uniform(`${mode} taps`, taps);
  };
  const taps = { forward: tapsOf('forward'), adjoint: tapsOf('adjoint'), gram: tapsOf('gram') };
  return (mode, field, { shader, bindings }) => [
    arena.gpu.bind(
      overStrips('separable', separableSource, constants, shader),
      { grid: gridBuffer, field, taps: taps[mode], ...bindings },
      stripCount(grid) / (constants.THREADS - 2 * halo),
      gridLength(grid) * (16 * constants.TAPS + 40),
    ),
  ];
}
