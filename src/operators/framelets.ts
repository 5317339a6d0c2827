import frameletsSource from '../../shaders/framelets.wgsl?raw';
import type { Dispatch, Gpu } from '../gpu/gpu.ts';
import type { Ending } from '../gpu/shader.ts';
import type { Blur } from './blur.ts';
import { gridLength } from './grid.ts';
import { overStrips, stripCount } from './strips.ts';

/** Wavelet analysis, the ending's change to each detail, and synthesis, in one dispatch: see framelets.wgsl. */
export function framelets(
  gpu: Gpu,
  { grid, gridBuffer }: Pick<Blur, 'grid' | 'gridBuffer'>,
  field: GPUBuffer,
  { shader, bindings }: Ending,
): Dispatch {
  return gpu.bind(
    overStrips('framelets', frameletsSource, {}, shader),
    { grid: gridBuffer, field, ...bindings },
    stripCount(grid) / 64,
    gridLength(grid) * 300,
  );
}
