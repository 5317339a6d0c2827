import { expect, test } from 'vitest';
import { createBackpropagation } from '../../src/methods/drnn/backpropagation.ts';
import { flatten, layoutOf, unflatten } from '../../src/methods/drnn/network.ts';
import { halfSquaredError, numericalGradient } from '../oracles/algebra.ts';
import { network } from '../oracles/drnn.ts';
import { expectClose } from '../support/close.ts';
import { useGpu, withBothWorkgroupSizes } from '../support/gpu.ts';
import { randomDrnnLayers, randomValues } from '../support/inputs.ts';
import { paddedRows, rowsOf } from '../support/layout.ts';

const host = useGpu();
const LAYERS = randomDrnnLayers([25, 10, 7, 9]);

async function backpropagated(rows) {
  const { gpu, arena, job } = host;
  const [patches, targets] = [25, 9].map((length) => rowsOf(randomValues(rows * length, length), length));
  const batch = createBackpropagation(arena, layoutOf(LAYERS), arena.filled('parameters', flatten(LAYERS, 1)), rows);
  gpu.write(batch.patches, paddedRows(patches));
  gpu.write(batch.targets, paddedRows(targets));
  await job.run(batch.forward);
  const errors = await host.read(batch.targets);
  await job.run(batch.backward);
  return { patches, targets, errors, gradient: await host.read(batch.gradient) };
}

withBothWorkgroupSizes(host, () => {
  test.each([4, 76])('the gradient over %i patches agrees with finite differences', async (rows) => {
    const { patches, targets, gradient } = await backpropagated(rows);
    const lossOf = (layers) =>
      patches.reduce((sum, patch, i) => sum + halfSquaredError(network(layers, patch), targets[i]), 0);
    for (const [l, actual] of unflatten(gradient, LAYERS).entries()) {
      for (const kind of l < LAYERS.length - 1 ? ['weight', 'bias', 't'] : ['weight', 'bias']) {
        const lossAt = (values) => lossOf(LAYERS.with(l, { ...LAYERS[l], [kind]: values }));
        expectClose(actual[kind], numericalGradient(lossAt, LAYERS[l][kind]), 3e-6, `${kind} of layer ${l}`);
      }
    }
  });
});

test('a batch that is summed in shares has the gradient of one that is not', async () => {
  // 2,052 is no multiple of a share. Its last four patches are made to count for nothing.
  const { gpu, arena, job } = host;
  const { patches, targets, gradient } = await backpropagated(2048);
  const whole = createBackpropagation(arena, layoutOf(LAYERS), arena.filled('parameters', flatten(LAYERS, 1)), 2052);
  const extra = patches.slice(0, 4);
  gpu.write(whole.patches, paddedRows([...patches, ...extra]));
  gpu.write(whole.targets, paddedRows([...targets, ...extra.map((patch) => network(LAYERS, patch))]));
  await job.run([...whole.forward, ...whole.backward]);
  expectClose(gradient, await host.read(whole.gradient), 1e-5);
});

test('the forward pass leaves the errors in place of the targets', async () => {
  const { patches, targets, errors } = await backpropagated(36);
  const expected = patches.map((patch, row) => network(LAYERS, patch).map((value, i) => value - targets[row][i]));
  expectClose(errors, paddedRows(expected), 1e-6);
});

test("the padding and the output layer's t get no gradient, so training leaves them zero", async () => {
  const { gradient } = await backpropagated(36);
  const layers = unflatten(gradient, LAYERS);
  expect(layers.at(-1).t.some(Boolean)).toBe(false);
  expectClose(gradient, flatten(layers, 1), 0);
});

test('unflatten undoes flatten, which scales biases and t but not weights', () => {
  const twice = (values) => values.map((value) => 2 * value);
  expect(unflatten(flatten(LAYERS, 1), LAYERS)).toEqual(LAYERS);
  expect(unflatten(flatten(LAYERS, 2), LAYERS)).toEqual(
    LAYERS.map((layer) => ({ ...layer, bias: twice(layer.bias), t: twice(layer.t) })),
  );
});
