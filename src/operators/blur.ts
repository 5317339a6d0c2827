import precomputedSource from '../../shaders/blur/precomputed.wgsl?raw';
import storeSource from '../../shaders/blur/store.wgsl?raw';
import type { Kernel } from '../core/psf.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Ending } from '../gpu/shader.ts';
import { createFourierFilter, type Filter, type FourierFilter } from './fourier.ts';
import { type Grid, gridLength, gridUniform } from './grid.ts';
import { type BlurMode, createSeparableBlur } from './separable.ts';
import { overStrips, stripCount } from './strips.ts';

export interface Blur {
  grid: Grid;
  gridBuffer: GPUBuffer;
  /** The ending defines `finish` and `finish_strip`: see strip.wgsl. The input of `adjoint` is zero in the margin. */
  fused(mode: BlurMode | Filter, field: GPUBuffer, ending: Ending): Dispatch[];
  apply(mode: BlurMode | Filter, field: GPUBuffer, output: GPUBuffer): Dispatch[];
}

export function storingIn(output: GPUBuffer): Ending {
  return { shader: { label: 'store', sources: [storeSource] }, bindings: { output } };
}

/** One pass for a narrow separable kernel, and Fourier transforms for any other. Several kernels are one for each frame. */
export function createBlur(arena: Arena, grid: Grid, ...kernels: Kernel[]): Blur {
  const length = gridLength(grid);
  const gridBuffer = arena.uniform('grid', gridUniform(grid));
  const inOnePass = kernels.length === 1 && createSeparableBlur(arena, grid, gridBuffer, kernels[0]);
  let fourier: FourierFilter | undefined;
  let responses: GPUBuffer | undefined;
  let blurred: GPUBuffer | undefined;

  const respond = (mode: 'forward' | 'adjoint' | Filter, field: GPUBuffer, output: GPUBuffer): Dispatch[] => {
    fourier ??= createFourierFilter(arena, grid, kernels);
    return fourier(typeof mode === 'string' ? { blur: mode } : mode, field, output);
  };
  const fused: Blur['fused'] = (mode, field, ending) => {
    if (inOnePass && typeof mode === 'string') return inOnePass(mode, field, ending);
    const OBSERVE = (typeof mode === 'string' ? mode : mode.blur) === 'forward';
    responses ??= arena.storage('responses', length);
    const finish = arena.gpu.bind(
      overStrips('precomputed', precomputedSource, { THREADS: 128, OBSERVE }, ending.shader),
      { grid: gridBuffer, field, responses, ...ending.bindings },
      stripCount(grid) / 128,
      length * 40,
    );
    if (mode !== 'gram') return [...respond(mode, field, responses), finish];
    blurred ??= arena.storage('blurred', length);
    return [...apply('forward', field, blurred), ...respond('adjoint', blurred, responses), finish];
  };
  const apply: Blur['apply'] = (mode, field, output) => fused(mode, field, storingIn(output));
  return { grid, gridBuffer, fused, apply };
}
