import backwardSource from '../../../shaders/drnn/dual-pathway-backward.wgsl?raw';
import workgroupSource from '../../../shaders/workgroup.wgsl?raw';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import { matmul } from '../../operators/matmul.ts';
import { sumRuns } from '../../operators/sum-rows.ts';
import { forwardPass, type NetworkLayout, part } from './network.ts';

/** The gradient of ½ Σ‖output − target‖² over a batch of patches. */
export interface Backpropagation {
  patches: GPUBuffer;
  /** Filled with the targets before `forward`, which leaves the errors in their place. */
  targets: GPUBuffer;
  /** Laid out as the parameters are. */
  gradient: GPUBuffer;
  forward: Dispatch[];
  backward: Dispatch[];
}

/** Patches over which one thread sums the derivatives of bias and t. */
const RUN = 16;

export function createBackpropagation(
  arena: Arena,
  layout: NetworkLayout,
  parameters: GPUBuffer,
  rows: number,
): Backpropagation {
  const { layers } = layout;
  const last = layers.length - 1;
  const runs = Math.ceil(rows / RUN);
  const patches = arena.storage('patches', rows * layers[0].inputs);
  const activations = [patches, ...layers.map(({ outputs }) => arena.storage('activations', rows * outputs))];
  const derivatives = layers.map(({ outputs }) => arena.storage('derivatives', rows * outputs));
  const gradient = arena.storage('gradient', layout.length);
  const forward = forwardPass(arena, layout, parameters, activations, rows);
  const backward: Dispatch[] = [];

  for (let l = last; l >= 0; l--) {
    const { inputs, outputs, weight, units } = layers[l];
    const partials = arena.storage('unit partials', runs * units.length);
    const throughActivation = arena.gpu.bind(
      {
        label: 'dual pathway backward',
        sources: [workgroupSource, backwardSource],
        constants: { RUN, OUTPUT: l === last },
      },
      {
        batch: arena.uniform('batch', packUniform([rows, outputs / 4])),
        units: part(parameters, units),
        outputs: activations[l + 1],
        derivatives: derivatives[l],
        partials,
      },
      (runs * outputs) / 256,
      rows * outputs * 20,
    );
    (l === last ? forward : backward).push(throughActivation);
    backward.push(
      ...sumRuns(arena, { buffer: partials, blocks: 1, rows: runs, columns: units.length }, runs, part(gradient, units))
        .dispatches,
      matmul(
        arena,
        { rows: outputs, columns: inputs, inner: rows, transposeA: true },
        { a: derivatives[l], b: activations[l], c: part(gradient, weight) },
      ),
    );
    if (l > 0) {
      const operands = { a: derivatives[l], b: part(parameters, weight), c: derivatives[l - 1] };
      backward.push(matmul(arena, { rows, columns: inputs, inner: outputs }, operands));
    }
  }
  return { patches, targets: derivatives[last], gradient, forward, backward };
}
