import { expect, test } from 'vitest';
import { learnedLayers, parametersLike, proximalLayers } from '../../src/methods/unrolled/layers.ts';
import { linearExpansion } from '../oracles/unrolled.ts';
import { expectClose } from '../support/close.ts';
import { separableKernel } from '../support/inputs.ts';

const NU = 0.4;
const fista = proximalLayers({ method: 'fista', scene: 'spikes', lambda: NU, iterations: 4 }, separableKernel(3, 2));
const start = learnedLayers({ scene: 'spikes', parameters: parametersLike(fista, 6), scale: 1 });

test("BD²N² starts with FISTA's steps and momentum, and τ as a multiple of ν", () => {
  const stepsOf = (layers) => layers.slice(0, -1).flatMap(({ step, momentum }) => [step, momentum]);
  expectClose(stepsOf(start), stepsOf(fista), 1e-7);
  expectClose([start[0].activations[0].threshold], [6 * NU], 1e-7);
});

test('its LET starts near the soft threshold, and keeps bright sources whole', () => {
  const [{ coefficients, threshold }] = start[0].activations;
  const inputs = Array.from({ length: 100 }, (_, i) => (NU * (i - 10)) / 5);
  const outputs = inputs.map((u) => linearExpansion(coefficients, threshold, u));
  expectClose(
    outputs,
    inputs.map((u) => Math.max(0, u - NU)),
    // Keeping them whole leaves it ν above the threshold's line, which is 0.056 of the largest output here.
    0.056,
  );
  expect(linearExpansion(coefficients, threshold, 1000)).toBeCloseTo(1000, 6);
});
