// DRNN over whole frames (section 3.3): overlapping patches in, Gaussian-weighted blocks out.
import blendSource from '../../../shaders/drnn/blend.wgsl?raw';
import tilingSource from '../../../shaders/drnn/tiling.wgsl?raw';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import { GRID_SOURCES, type Grid, gridLength, gridUniform } from '../../operators/grid.ts';
import { extractPatches } from './extract.ts';
import { forwardPass, type NetworkLayout, roundUp } from './network.ts';

export interface PatchRestorer {
  estimate: GPUBuffer;
  /** Takes what `flatten` gives. */
  setParameters(flat: Float32Array): void;
  run(job: Job): Promise<void>;
}

/** The paper's block of 11 is blended with σ 2.5. */
const BLEND_SIGMA_PER_SIDE = 2.5 / 11;
/** Floats in one chunk's widest layer: 64 MiB, which any device can bind. */
const CHUNK_FLOATS = 2 ** 24;

const tilingShader = { label: 'tiling', sources: [tilingSource] };
const blendShader = { label: 'blend', sources: [...GRID_SOURCES, tilingSource, blendSource] };

export function createPatchRestorer(
  arena: Arena,
  grid: Grid,
  observed: GPUBuffer,
  layout: NetworkLayout,
  { stride = Math.min(3, Math.ceil(layout.block / 2)), chunkFloats = CHUNK_FLOATS } = {},
): PatchRestorer {
  const { gpu } = arena;
  const { patch, block, layers } = layout;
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
  const parameters = arena.storage('parameters', layout.length);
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
          { count, size: patch, block },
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
    setParameters: (flat) => gpu.write(parameters, flat),
    run: (job) => {
      gpu.commands().clearBuffer(estimate);
      return job.run(dispatches);
    },
  };
}
