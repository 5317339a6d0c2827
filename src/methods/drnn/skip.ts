// A linear filter beside a network is a plain network too: units with t = 0 carry its result through every layer.
import type { DenseLayer } from '../../core/model.ts';
import { type Matrix, reframed, weightsOf } from './matrix.ts';
import { roundUp } from './network.ts';

/** Computes `skip` · patch + `layers`(patch). */
export interface SkipNetwork {
  skip: Matrix | null;
  layers: DenseLayer[];
}

/** The carriers come first in each hidden layer. Idle units round their 121 up to 128. */
function reservedFor(outputs: number): number {
  return roundUp(outputs, 8);
}

export function joinSkip({ skip, layers }: SkipNetwork): DenseLayer[] {
  if (!skip) return layers;
  const joined = shifted(layers, reservedFor(skip.rows));
  joined[0].weight.set(skip.values);
  for (const { weight, inputs } of joined.slice(1))
    for (let unit = 0; unit < skip.rows; unit++) weight[unit * inputs + unit] = 1;
  return joined;
}

/** Undoes `joinSkip`. A network that it did not make has no skip. */
export function splitSkip(layers: DenseLayer[]): SkipNetwork {
  const { outputs } = layers[layers.length - 1];
  const reserved = reservedFor(outputs);
  const plain = { skip: null, layers };
  if (layers.length < 2 || layers.slice(1).some(({ inputs }) => inputs <= reserved)) return plain;
  const split = { skip: reframed(weightsOf(layers[0]), outputs, layers[0].inputs), layers: shifted(layers, -reserved) };
  const same = joinSkip(split).every((layer, l) =>
    (['weight', 'bias', 't'] as const).every((kind) => layer[kind].every((value, i) => value === layers[l][kind][i])),
  );
  return same ? split : plain;
}

/** Puts `count` idle units before those of each hidden layer, or takes the first away if it is negative. */
function shifted(layers: DenseLayer[], count: number): DenseLayer[] {
  return layers.map((layer, l) => {
    const [down, across] = [l < layers.length - 1 ? count : 0, l > 0 ? count : 0];
    const [outputs, inputs] = [layer.outputs + down, layer.inputs + across];
    const [bias, t] = [layer.bias, layer.t].map(
      (values) => reframed({ rows: 1, columns: layer.outputs, values }, 1, outputs, 0, -down).values,
    );
    return { inputs, outputs, weight: reframed(weightsOf(layer), outputs, inputs, -down, -across).values, bias, t };
  });
}
