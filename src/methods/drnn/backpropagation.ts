import backwardSource from '../../../shaders/drnn/dual-pathway-backward.wgsl?raw';
import workgroupSource from '../../../shaders/workgroup.wgsl?raw';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Bindings } from '../../gpu/shader.ts';
import { matmul } from '../../operators/matmul.ts';
import { type Matrices, sumRuns } from '../../operators/sum-rows.ts';
import { part } from '../../optimizers/vectors.ts';
import { forwardPass, type NetworkLayout } from './network.ts';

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
/** A weight's gradient has too few tiles to fill a large GPU, so a large batch is summed in shares this long. */
const SHARE = 1024;

/** A first layer whose weights and their gradient are kept outside the parameters. */
export interface FirstLayer {
  inputs: number;
  weight: GPUBuffer;
  gradient: GPUBuffer;
}

export function createBackpropagation(
  arena: Arena,
  layout: NetworkLayout,
  parameters: GPUBuffer,
  rows: number,
  first?: FirstLayer,
): Backpropagation {
  const layers = layout.layers.with(0, { ...layout.layers[0], inputs: (first ?? layout.layers[0]).inputs });
  const last = layers.length - 1;
  const patches = arena.storage('patches', rows * layers[0].inputs);
  const activations = [patches, ...layers.map(({ outputs }) => arena.storage('activations', rows * outputs))];
  const derivatives = layers.map(({ outputs }) => arena.storage('derivatives', rows * outputs));
  const gradient = arena.storage('gradient', layout.length);
  const forward = forwardPass(
    arena,
    { ...layout, layers },
    parameters,
    activations,
    rows,
    first && { buffer: first.weight },
  );
  const mostWeights = Math.max(...layers.map(({ inputs, outputs }) => inputs * outputs));
  const shares = rows % SHARE === 0 && 4 * (rows / SHARE) * mostWeights <= arena.gpu.maxBinding ? rows / SHARE : 1;
  const byShare = shares > 1 ? arena.storage('gradient by share', shares * mostWeights) : undefined;
  const backward: Dispatch[] = [];

  for (let l = last; l >= 0; l--) {
    const { inputs, outputs, weight, units } = layers[l];
    const buffers = { units: part(parameters, units), outputs: activations[l + 1], derivatives: derivatives[l] };
    const { dispatch, partials } = throughActivation(arena, buffers, { rows, outputs, isOutput: l === last });
    (l === last ? forward : backward).push(dispatch);
    const byWeight = l === 0 && first ? { buffer: first.gradient } : part(gradient, weight);
    backward.push(
      ...summed(arena, partials, part(gradient, units)),
      matmul(
        arena,
        { rows: outputs, columns: inputs, inner: rows / shares, transposeA: true, count: shares },
        { a: derivatives[l], b: activations[l], c: byShare ?? byWeight },
      ),
    );
    if (byShare)
      backward.push(
        ...summed(arena, { buffer: byShare, blocks: 1, rows: shares, columns: inputs * outputs }, byWeight),
      );
    if (l > 0) {
      const operands = { a: derivatives[l], b: part(parameters, weight), c: derivatives[l - 1] };
      backward.push(matmul(arena, { rows, columns: inputs, inner: outputs }, operands));
    }
  }
  return { patches, targets: derivatives[last], gradient, forward, backward };
}

/** Carries `derivatives` back through g, in place. `partials` add up to the derivatives of the biases and t. */
export function throughActivation(
  arena: Arena,
  buffers: Record<'units' | 'outputs' | 'derivatives', Bindings[string]>,
  { rows, outputs, isOutput }: { rows: number; outputs: number; isOutput: boolean },
): { dispatch: Dispatch; partials: Matrices } {
  const runs = Math.ceil(rows / RUN);
  const partials = arena.storage('unit partials', runs * 2 * outputs);
  const dispatch = arena.gpu.bind(
    {
      label: 'dual pathway backward',
      sources: [workgroupSource, backwardSource],
      constants: { RUN, OUTPUT: isOutput },
    },
    { ...buffers, batch: arena.uniform('batch', packUniform([rows, outputs / 4])), partials },
    (runs * outputs) / 256,
    rows * outputs * 20,
  );
  return { dispatch, partials: { buffer: partials, blocks: 1, rows: runs, columns: 2 * outputs } };
}

function summed(arena: Arena, input: Matrices, output: GPUBufferBinding): Dispatch[] {
  if (input.rows <= 2 * RUN) return sumRuns(arena, input, input.rows, output).dispatches;
  const { dispatches, sums } = sumRuns(arena, input, RUN);
  return [...dispatches, ...summed(arena, sums, output)];
}
