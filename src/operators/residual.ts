import differenceSource from '../../shaders/blur/difference.wgsl?raw';
import residualSource from '../../shaders/blur/residual.wgsl?raw';
import { remembered } from '../core/remembered.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Ending } from '../gpu/shader.ts';
import type { Blur } from './blur.ts';
import { gridLength, toGrid } from './grid.ts';

/** What the methods restore, in the units of the data. */
export interface Observation {
  /** Spikes are zero in the margin. An image is mirrored into it, and has its holes filled. */
  values: GPUBuffer;
  /** See residual.wgsl. Without it, every pixel of the frame counts. */
  trust?: GPUBuffer;
  /** Whether any pixel can be marked as saturated. */
  saturates?: boolean;
}

export interface Residual {
  buffer: GPUBuffer;
  trust: GPUBuffer;
  /** Fills the buffer for this estimate. */
  of(estimate: GPUBuffer): Dispatch[];
}

const DIFFERENCE: Ending = { shader: { label: 'difference', sources: [differenceSource] }, bindings: {} };

export function createResidual(arena: Arena, blur: Blur, observation: Observation, misfit = DIFFERENCE): Residual {
  const { grid } = blur;
  const buffer = arena.storage('residuals', gridLength(grid));
  const trust =
    observation.trust ??
    arena.filled('trust', toGrid(grid, new Float32Array(grid.width * grid.height * grid.frames).fill(1)));
  const ending = {
    shader: { ...misfit.shader, sources: [...misfit.shader.sources, residualSource] },
    bindings: { ...misfit.bindings, observation: observation.values, trust, residuals: buffer },
  };
  return { buffer, trust, of: remembered((estimate: GPUBuffer) => blur.fused('forward', estimate, ending)) };
}
