// DRNN over whole frames (section 3.3): overlapping patches in, Gaussian-weighted blocks out.
import blendSource from '../../../shaders/drnn/blend.wgsl?raw';
import tilingSource from '../../../shaders/drnn/tiling.wgsl?raw';
import type { DrnnModel } from '../../core/model.ts';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import { GRID_SOURCES, type Grid, gridLength, gridUniform } from '../../operators/grid.ts';
import type { Restorer } from '../restorer.ts';
import { extractPatches } from './extract.ts';
import { flatten, forwardPass, layoutOf, roundUp } from './network.ts';

/** The paper's block of 11 is blended with σ 2.5. */
const BLEND_SIGMA_PER_SIDE = 2.5 / 11;
/** Floats in one chunk's widest layer: 64 MiB, which any device can bind, and less where a dispatch would take seconds. */
const CHUNK_FLOATS = { hardware: 2 ** 24, software: 2 ** 19 };

const tilingShader = { label: 'tiling', sources: [tilingSource] };
const blendShader = { label: 'blend', sources: [...GRID_SOURCES, tilingSource, blendSource] };

export function createPatchRestorer(
  arena: Arena,
  grid: Grid,
  observed: GPUBuffer,
  network: Pick<DrnnModel, 'layers' | 'scale'>,
  options: { stride?: number; chunkFloats?: number; padding?: number; surroundings?: GPUBuffer } = {},
): Restorer {
  const { gpu } = arena;
  const layout = layoutOf(network.layers);
  const { patch, block, layers } = layout;
  const { stride = Math.min(3, Math.ceil(block / 2)), padding = 0 } = options;
  const { chunkFloats = CHUNK_FLOATS[gpu.adapter.software ? 'software' : 'hardware'] } = options;
  const [across, down] = [grid.width, grid.height].map((side) => Math.max(0, Math.ceil((side - block) / stride)) + 1);
  const widest = Math.max(...layers.flatMap(({ inputs, outputs }) => [inputs, outputs]));
  const rowsThatFit = Math.max(1, Math.floor(chunkFloats / widest / across));
  // A chunk never straddles frames unevenly, so a frame's result does not depend on its batch.
  const chunkRows = Math.ceil(down / Math.ceil(down / rowsThatFit));
  const chunkFrames = Math.min(grid.frames, Math.max(1, Math.floor(rowsThatFit / down)));

  const pair = ['ping', 'pong'].map((label) =>
    arena.storage(label, roundUp(chunkFrames * chunkRows * across, 4) * widest),
  );
  const activations = Array.from({ length: layers.length + 1 }, (_, l) => pair[l % 2]);
  const parameters = arena.filled('parameters', flatten(network.layers, network.scale));
  const estimate = arena.storage('estimate', gridLength(grid));
  const gridBuffer = arena.uniform('grid', gridUniform(grid));

  const dispatches: Dispatch[] = [];
  for (let frame = 0; frame < grid.frames; frame += chunkFrames) {
    for (let row = 0; row < down; row += chunkRows) {
      const [frames, rows] = [Math.min(chunkFrames, grid.frames - frame), Math.min(chunkRows, down - row)];
      const count = frames * rows * across;
      const tiling = packUniform(
        [block, stride, across, down, frame, frames, row, rows],
        [block * BLEND_SIGMA_PER_SIDE],
      );
      const bindings = { grid: gridBuffer, tiling: arena.uniform('tiling', tiling) };
      const pixels = frames * ((rows - 1) * stride + block) * grid.width;
      dispatches.push(
        extractPatches(
          arena,
          { shader: tilingShader, bindings },
          { count, size: patch, block, padding },
          { frames: observed, patches: pair[0] },
        ),
        ...forwardPass(arena, layout, parameters, activations, roundUp(count, 4)),
        gpu.bind(
          blendShader,
          { ...bindings, blocks: activations[layers.length], estimate },
          pixels / 128,
          count * block * block * 30,
        ),
      );
    }
  }

  return {
    estimate,
    run: (job) => {
      gpu.overwrite(estimate, options.surroundings);
      return job.run(dispatches);
    },
  };
}
