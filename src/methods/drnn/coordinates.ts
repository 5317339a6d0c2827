// The coordinates in which networks for images are trained. The pixels of a blurred patch are so alike that a
// gradient taken in them is all but useless. The differences between neighbours in its linear restoration are
// nearly independent, so the optimizers move the first layer's weights on those.
import type { DenseLayer } from '../../core/model.ts';
import { sum } from '../../core/statistics.ts';
import { type Matrix, rowOf, scaled, weightsOf } from './matrix.ts';

/** The usual size both of those differences and of the linear restoration's error, at level 1. */
export const DETAIL = 0.025;
/** The brightness of a typical patch. */
export const MID_GREY = 0.45;

/**
 * For filters that give a square of pixels, those that give each pixel less the mean of the ones to its left and
 * above, over DETAIL · `level`. The first pixel has neither, and its row is left zero.
 */
export function differences({ rows, columns, values }: Matrix, level: number): Matrix {
  const side = Math.sqrt(rows);
  const result = new Float32Array(values.length);
  for (let row = 1; row < rows; row++) {
    const left = row % side > 0 ? row - 1 : row - side;
    const above = row >= side ? row - side : left;
    for (let i = 0; i < columns; i++) {
      const neighbours = (values[left * columns + i] + values[above * columns + i]) / 2;
      result[row * columns + i] = (values[row * columns + i] - neighbours) / (DETAIL * level);
    }
  }
  return { rows, columns, values: result };
}

/** The same network with its hidden units' values times `hidden`, and its output times `output`. g is homogeneous. */
export function rescaled(layers: DenseLayer[], hidden: number, output: number): DenseLayer[] {
  return layers.map((layer, l) => {
    const [from, to] = [l === 0 ? 1 : hidden, l === layers.length - 1 ? output : hidden];
    return { ...layer, weight: scaled(layer.weight, to / from), bias: scaled(layer.bias, to), t: scaled(layer.t, to) };
  });
}

/** The same network, for inputs from which `level` has been taken. */
export function onBackground(layers: DenseLayer[], level: number): DenseLayer[] {
  return layers.map((layer, l) =>
    l > 0
      ? layer
      : { ...layer, bias: layer.bias.map((bias, unit) => bias + level * sum(rowOf(weightsOf(layer), unit))) },
  );
}
