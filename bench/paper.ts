// The BD²N² paper's experiment (section 2.3) for all nine pairs of spike count and noise.
import { parseArgs } from 'node:util';
import { openGpu } from '../src/cli/adapter.ts';
import { kernelNorm, kernelOf } from '../src/core/psf.ts';
import type { FramePairs } from '../src/core/scene.ts';
import { dot, mean, psnr } from '../src/core/statistics.ts';
import { train } from '../src/engine/training.ts';
import { Arena } from '../src/gpu/arena.ts';
import { Job } from '../src/gpu/job.ts';
import { createRestorer, type Recipe } from '../src/methods/restorer.ts';
import { createFrameReader } from '../src/operators/frames.ts';
import { gridFor, toGrid } from '../src/operators/grid.ts';
import { PAPER_SPIKES, simulatePairs } from '../src/simulate/movies.ts';
import { startTable } from './table.ts';

const [TRAINING_IMAGES, TEST_IMAGES, LAYERS, PEAK] = [10, 40, 20, 255];
const FISTA_ITERATIONS = { search: 300, final: 1000 };

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    spikes: { type: 'string', default: '15,25,35' },
    noise: { type: 'string', default: '3,5,7' },
  },
});
const gpu = await openGpu();
const job = new Job(gpu);
const { psf } = PAPER_SPIKES;
const kernel = kernelOf(psf);

function meanPsnr(estimate: Float32Array, { width, height, frames, truth }: FramePairs): number {
  const errors = estimate.map((value, i) => value - truth[i]);
  const each = Array.from({ length: frames }, (_, frame) =>
    errors.subarray(frame * width * height, (frame + 1) * width * height),
  );
  return mean(each.map((error) => psnr(dot(error, error) / error.length, PEAK)));
}

function score(recipe: Recipe, pairs: FramePairs): Promise<number> {
  return Arena.during(gpu, async (arena) => {
    // FISTA does best when told that no spike lies outside the image. BD²N² runs as it does in the product.
    const grid = { ...gridFor(pairs, pairs.frames, kernel), ...(recipe.method === 'fista' && { margin: 0 }) };
    const restorer = createRestorer(
      arena,
      grid,
      { values: arena.filled('observed', toGrid(grid, pairs.observed)) },
      recipe,
    );
    await restorer.run(job);
    return meanPsnr(await createFrameReader(arena, grid, restorer.estimate)(pairs.frames), pairs);
  });
}

/** Halves the step around the best λ until it is within 2%. */
async function bestLambda(training: FramePairs, noise: number): Promise<number> {
  const attempt = async (lambda: number): Promise<{ lambda: number; psnr: number }> => ({
    lambda,
    psnr: await score({ method: 'fista', scene: 'spikes', psf, lambda, iterations: FISTA_ITERATIONS.search }, training),
  });
  let best = await attempt(2 * noise * kernelNorm(kernel));
  for (let ratio = 1.5; ratio > 1.02; ratio = Math.sqrt(ratio)) {
    for (const other of [await attempt(best.lambda * ratio), await attempt(best.lambda / ratio)])
      if (other.psnr > best.psnr) best = other;
  }
  return best.lambda;
}

console.log(`Mean PSNR in dB over ${TEST_IMAGES} test images, on ${gpu.adapter.name}\n`);
const row = startTable(
  'Spikes',
  'Noise σ',
  'Blurred',
  'Best λ',
  `FISTA, ${FISTA_ITERATIONS.search}`,
  `FISTA, ${FISTA_ITERATIONS.final}`,
  `BD²N², ${LAYERS}`,
  'Gain',
);
const gains: number[] = [];
for (const count of options.spikes.split(',').map(Number)) {
  for (const noise of options.noise.split(',').map(Number)) {
    const spec = { ...PAPER_SPIKES, count, noise, seed: 10_000 * Number(options.seed) + 100 * count + noise };
    const training = simulatePairs(spec, 0, TRAINING_IMAGES);
    const test = simulatePairs(spec, TRAINING_IMAGES, TEST_IMAGES);
    const lambda = await bestLambda(training, noise);
    const fista: number[] = [];
    for (const iterations of Object.values(FISTA_ITERATIONS))
      fista.push(await score({ method: 'fista', scene: 'spikes', psf, lambda, iterations }, test));

    // Training on pairs takes nothing from `sources`.
    const scene = {
      psf,
      noise: { sigma: noise, gain: 0 },
      sources: { density: 1, brightness: 1, spread: 0, onGrid: true },
    };
    const learned = await score(
      await train(job, { method: 'bd2n2', scene, layers: LAYERS, seed: 1 }, { pairs: training }),
      test,
    );
    const gain = learned - Math.max(...fista);
    gains.push(gain);
    row(
      count,
      noise,
      ...[meanPsnr(test.observed, test), lambda, ...fista, learned, gain].map((value) => value.toFixed(2)),
    );
  }
}
console.log(`\nBD²N² gains ${mean(gains).toFixed(2)} dB on average, and at least ${Math.min(...gains).toFixed(2)} dB.`);
gpu.dispose();
