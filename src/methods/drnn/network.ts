// The dual-pathway rectifier network (Zhang, Xue and Zhang 2017) as matrix products over a batch of patches.
import activationSource from '../../../shaders/drnn/dual-pathway.wgsl?raw';
import type { DenseLayer } from '../../core/model.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import { matmul } from '../../operators/matmul.ts';
import { part, type Span } from '../../optimizers/vectors.ts';

type Sizes = Pick<DenseLayer, 'inputs' | 'outputs'>;

/** Where a layer lies in the one flat vector of parameters. Its sizes are padded with idle units to whole quads. */
interface LayerLayout extends Sizes {
  weight: Span;
  /** For each quad of units, their biases and then their t. */
  units: Span;
}

export interface NetworkLayout {
  layers: LayerLayout[];
  length: number;
  /** The sides of the blurred patch and of the restored block: the paper's d̃ and d. */
  patch: number;
  block: number;
}

const activation = { label: 'dual pathway', sources: [activationSource] };

export function roundUp(count: number, multiple: number): number {
  return Math.ceil(count / multiple) * multiple;
}

export function layoutOf(layers: Sizes[]): NetworkLayout {
  let length = 0;
  const take = (count: number): Span => {
    const span = { start: length, length: count };
    // Bindings start on multiples of 256 bytes.
    length += roundUp(count, 64);
    return span;
  };
  const placed = layers.map((layer) => {
    const [inputs, outputs] = [roundUp(layer.inputs, 4), roundUp(layer.outputs, 4)];
    return { inputs, outputs, weight: take(inputs * outputs), units: take(2 * outputs) };
  });
  return {
    layers: placed,
    length,
    patch: Math.sqrt(layers[0].inputs),
    block: Math.sqrt(layers[layers.length - 1].outputs),
  };
}

function biasIndex({ units }: LayerLayout, unit: number): number {
  return units.start + 8 * (unit >> 2) + (unit & 3);
}

/** g is homogeneous in x and t, so scaling every bias and t makes the network work on data `scale` times larger. */
export function flatten(layers: DenseLayer[], scale: number): Float32Array {
  const layout = layoutOf(layers);
  const flat = new Float32Array(layout.length);
  for (const [l, { inputs, outputs, weight, bias, t }] of layers.entries()) {
    const place = layout.layers[l];
    for (let unit = 0; unit < outputs; unit++) {
      flat.set(weight.subarray(unit * inputs, (unit + 1) * inputs), place.weight.start + unit * place.inputs);
      flat[biasIndex(place, unit)] = scale * bias[unit];
      flat[biasIndex(place, unit) + 4] = scale * t[unit];
    }
  }
  return flat;
}

export function unflatten(flat: Float32Array, like: Sizes[]): DenseLayer[] {
  const layout = layoutOf(like);
  return like.map(({ inputs, outputs }, l) => {
    const place = layout.layers[l];
    const [weight, bias] = [new Float32Array(inputs * outputs), new Float32Array(outputs)];
    for (let unit = 0; unit < outputs; unit++) {
      const start = place.weight.start + unit * place.inputs;
      weight.set(flat.subarray(start, start + inputs), unit * inputs);
    }
    return {
      inputs,
      outputs,
      weight,
      bias: bias.map((_, unit) => flat[biasIndex(place, unit)]),
      t: bias.map((_, unit) => flat[biasIndex(place, unit) + 4]),
    };
  });
}

/** Layer l reads `activations[l]` and writes `activations[l + 1]`. `rows` is a multiple of 4. */
export function forwardPass(
  arena: Arena,
  { layers }: NetworkLayout,
  parameters: GPUBuffer,
  activations: GPUBuffer[],
  rows: number,
  firstWeight = part(parameters, layers[0].weight),
): Dispatch[] {
  return layers.map(({ inputs, outputs, weight, units }, l) =>
    matmul(
      arena,
      { rows, columns: outputs, inner: inputs, transposeB: true },
      { a: activations[l], b: l === 0 ? firstWeight : part(parameters, weight), c: activations[l + 1] },
      { shader: activation, bindings: { units: part(parameters, units) } },
    ),
  );
}

/** A pass that keeps every layer's activations. */
export function createForward(
  arena: Arena,
  layers: DenseLayer[],
  rows: number,
  scale = 1,
): { layout: NetworkLayout; parameters: GPUBuffer; activations: GPUBuffer[]; forward: Dispatch[] } {
  const layout = layoutOf(layers);
  const parameters = arena.filled('parameters', flatten(layers, scale));
  const sizes = [layout.layers[0].inputs, ...layout.layers.map(({ outputs }) => outputs)];
  const activations = sizes.map((size) => arena.storage('activations', rows * size));
  return { layout, parameters, activations, forward: forwardPass(arena, layout, parameters, activations, rows) };
}
