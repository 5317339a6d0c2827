import extractSource from '../../../shaders/drnn/extract.wgsl?raw';
import mirrorSource from '../../../shaders/mirror.wgsl?raw';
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
  /** Pixels of the margin that hold a padding already. Beyond them the frame is mirrored. */
  padding?: number;
}

/** `placement` defines `block_origin`, and binds `grid` too. */
export function extractPatches(
  arena: Arena,
  placement: Ending,
  { count, size, block, padding = 0 }: Windows,
  { frames, patches }: { frames: GPUBuffer; patches: GPUBuffer },
): Dispatch {
  const length = count * roundUp(size * size, 4);
  const window = arena.uniform('window', packUniform([count, size, (size - block) / 2, padding]));
  return arena.gpu.bind(
    {
      label: `extract by ${placement.shader.label}`,
      sources: [...GRID_SOURCES, mirrorSource, ...placement.shader.sources, extractSource],
      constants: placement.shader.constants,
    },
    { ...placement.bindings, window, frames, patches },
    length / 512,
    length * 30,
  );
}
