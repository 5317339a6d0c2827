// One patch on its way through a DRNN, with every unit's value kept.
import onePlaceSource from '../../../shaders/drnn/one-place.wgsl?raw';
import type { DrnnModel } from '../../core/model.ts';
import { dot } from '../../core/statistics.ts';
import type { Point } from '../../core/view.ts';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { type Grid, gridUniform } from '../../operators/grid.ts';
import { extractPatches } from './extract.ts';
import { createForward } from './network.ts';

/** All in the units of the data. A unit's output is g(sum) under its t. */
export interface PatchPass {
  patch: Float32Array;
  hidden: { sums: Float32Array; t: Float32Array; outputs: Float32Array }[];
  block: Float32Array;
}

const placement = { label: 'one place', sources: [onePlaceSource] };

/** The function that it returns takes the pixel at the block's centre, and one of the grid's frames. */
export function createPatchProbe(
  arena: Arena,
  grid: Grid,
  observed: GPUBuffer,
  { layers, scale }: Pick<DrnnModel, 'layers' | 'scale'>,
  padding = 0,
): (job: Job, pixel: Point, frame: number) => Promise<PatchPass> {
  const { gpu } = arena;
  const { layout, activations, forward } = createForward(arena, layers, 4, scale);
  const { patch, block } = layout;
  const place = arena.uniform('place', packUniform([0, 0, 0]));
  const extract = extractPatches(
    arena,
    { shader: placement, bindings: { grid: arena.uniform('grid', gridUniform(grid)), place } },
    { count: 1, size: patch, block, padding },
    { frames: observed, patches: activations[0] },
  );
  const sizes = [layers[0].inputs, ...layers.map(({ outputs }) => outputs)];
  return async (job, { x, y }, frame) => {
    gpu.write(place, packUniform([x - (block >> 1), y - (block >> 1), frame]));
    await job.run([extract, ...forward]);
    const values = await Promise.all(activations.map((buffer, l) => download(gpu, buffer, sizes[l])));
    // The kernel is fused with g, which cannot be undone where it is flat, so the sums are taken again here.
    const hidden = layers.slice(0, -1).map(({ inputs, weight, bias, t }, l) => ({
      sums: bias.map((own, unit) => scale * own + dot(weight.subarray(unit * inputs, (unit + 1) * inputs), values[l])),
      t: t.map((own) => scale * own),
      outputs: values[l + 1],
    }));
    return { patch: values[0], hidden, block: values[layers.length] };
  };
}
