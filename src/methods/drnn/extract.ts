import extractSource from '../../../shaders/drnn/extract.wgsl?raw';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Ending } from '../../gpu/shader.ts';
import { GRID_SOURCES } from '../../operators/grid.ts';
import { roundUp } from './network.ts';

/** `count` windows `size` across, each centred on a block `block` across. */
export interface Windows {
  count: number;
  size: number;
  block: number;
}

/** `placement` defines `block_origin`, and binds `grid` too. */
export function extractPatches(
  arena: Arena,
  placement: Ending,
  { count, size, block }: Windows,
  { frames, patches }: { frames: GPUBuffer; patches: GPUBuffer },
): Dispatch {
  const length = count * roundUp(size * size, 4);
  const window = arena.uniform('window', packUniform([count, size, (size - block) / 2]));
  return arena.gpu.bind(
    {
      label: `extract by ${placement.shader.label}`,
      sources: [...GRID_SOURCES, ...placement.shader.sources, extractSource],
      constants: placement.shader.constants,
    },
    { ...placement.bindings, window, frames, patches },
    length / 512,
    length * 30,
  );
}
