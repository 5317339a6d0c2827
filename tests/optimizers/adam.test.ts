import { expect, test } from 'vitest';
import { adamStep } from '../../src/optimizers/adam.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';

const host = useGpu();
const [BETA1, BETA2, EPSILON] = [0.9, 0.99, 1e-6];

test.each([4, 516])('%i parameters follow Kingma and Ba, section 2, step after step', async (length) => {
  const { gpu, arena, job } = host;
  const rates = [0.1, 0.3, 0.2, 0.05, 0.4, 0.01];
  const start = randomValues(length, 0);
  const buffers = {
    parameters: arena.filled('parameters', start),
    gradient: arena.storage('gradient', length),
    stepsTaken: arena.storage('steps taken', 1),
  };
  const step = adamStep(arena, buffers, rates).dispatches;
  const [theta, m, v] = [Float64Array.from(start), new Float64Array(length), new Float64Array(length)];

  for (const [index, rate] of rates.entries()) {
    const t = index + 1;
    // Gradients far above ε, near it, and zero.
    const g = randomValues(length, t).map((value, i) => value * [1000, 1, 1e-5, 0][i % 4]);
    gpu.write(buffers.gradient, g);
    await job.run(step);
    for (let i = 0; i < length; i++) {
      m[i] = BETA1 * m[i] + (1 - BETA1) * g[i];
      v[i] = BETA2 * v[i] + (1 - BETA2) * g[i] ** 2;
      theta[i] -= (((rate * Math.sqrt(1 - BETA2 ** t)) / (1 - BETA1 ** t)) * m[i]) / (Math.sqrt(v[i]) + EPSILON);
    }
    expectClose(await host.read(buffers.parameters), theta, 5e-6, `step ${t}`);
  }
  expect(new Uint32Array((await host.read(buffers.stepsTaken)).buffer)[0]).toBe(rates.length);
});
