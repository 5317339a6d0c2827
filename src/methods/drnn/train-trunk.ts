// Trains the any-PSF model's trunk: one network that corrects the linear restoration under many kernels.
import type { AnyPsfModel } from '../../core/model.ts';
import type { Psf } from '../../core/psf.ts';
import { type Random, seededRandom } from '../../core/random.ts';
import type { Plane } from '../../core/stack.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { matmul, plus } from '../../operators/matmul.ts';
import { createScaleAdd, part } from '../../optimizers/vectors.ts';
import { blockFilters, stageFor } from './adapt.ts';
import { createBackpropagation } from './backpropagation.ts';
import { DETAIL, differences, rescaled } from './coordinates.ts';
import { modelledTaps, radiusOf } from './kernel-reach.ts';
import type { DrnnShape } from './linear-start.ts';
import { identity, multiply, uploadMatrix, weightsOf } from './matrix.ts';
import { flatten, layoutOf, roundUp, unflatten } from './network.ts';
import { createPicturePool, NO_BLUR, type Use } from './picture-pool.ts';
import { createPictureTrainer, type Learner } from './picture-trainer.ts';
import { randomLayers } from './random-start.ts';
import { keepingBest, type Progress } from './training-loop.ts';
import { type PlanOptions, planTraining } from './training-plan.ts';

export interface TrunkOptions extends PlanOptions {
  shape: DrnnShape;
  /** Each takes about 4 MB of the GPU's memory, at the paper's patch. */
  kernels: number;
  seed: number;
}

/** A batch is made of this many shares, each under its own kernel. */
const SHARES = 8;
const HELD_OUT_KERNELS = 1 / 8;
const NOISE_RANGE = [1 / 255, 12 / 255];

/** The loss is in units of the linear restoration's usual error, squared. */
export async function* trainTrunk(
  job: Job,
  arena: Arena,
  pictures: Plane[],
  options: TrunkOptions,
): AsyncGenerator<Omit<Progress, 'layers'> & { trunk: AnyPsfModel & { method: 'drnn' } }> {
  const { gpu } = arena;
  const { shape, seed } = options;
  const { patch, block } = shape;
  const random = seededRandom(seed, 7);
  const kernels = roundUp(options.kernels, SHARES);
  const heldOutKernels = roundUp(HELD_OUT_KERNELS * kernels, SHARES);
  const blurs = Array.from({ length: kernels + heldOutKernels }, () => {
    const [psf, sigma] = [randomPsf(random, patch - block + 1), random.uniform(...NOISE_RANGE)];
    return { psf, noise: { sigma, gain: 0 }, scale: 1, taps: modelledTaps(psf) };
  });
  const pool = createPicturePool(arena, pictures, patch + 2 * Math.max(...blurs.map(({ taps }) => radiusOf(taps))));
  const usual = planTraining(gpu.adapter, { pixels: pool.pixels, start: 'random' }, options);
  // Each share's part of a buffer has to start on a multiple of 256 bytes.
  const plan = { ...usual, batch: roundUp(usual.batch, 16 * SHARES) };
  const rows = plan.batch / SHARES;

  const start = randomLayers([patch * patch, ...shape.hidden, block * block], seed);
  const layout = layoutOf(start);
  const parameters = arena.filled('parameters', flatten(start, 1));
  const batch = createBackpropagation(arena, layout, parameters, plan.batch);
  const [pixels, outputs] = [patch * patch, block * block].map((count) => roundUp(count, 4));
  const [blurred, clean] = [arena.storage('blurred', rows * pixels), arena.storage('clean blocks', rows * outputs)];
  const targets = arena.storage('targets', plan.batch * outputs);

  const shares: Dispatch[][] = [];
  for (const [i, blur] of blurs.entries()) {
    const stage = await stageFor(job, blur, patch, patch);
    const use: Use = i < kernels ? 'training' : 'heldOut';
    const draws = { count: rows, seed: seed * blurs.length + i };
    const shareOf = (buffer: GPUBuffer, columns: number): GPUBufferBinding =>
      part(buffer, { start: (i % SHARES) * rows * columns, length: rows * columns });
    const product = { rows, inner: pixels, transposeB: true };
    const inputs = uploadMatrix(arena, 'coordinates', differences(stage.filters, stage.level));
    const skip = uploadMatrix(arena, 'skip', blockFilters(stage, block));
    const gain = 1 / (DETAIL * stage.level);
    shares.push([
      pool.simulation(use, { ...draws, size: patch, taps: blur.taps, noise: blur.noise.sigma }, blurred),
      pool.simulation(use, { ...draws, size: block, taps: NO_BLUR, noise: 0 }, clean),
      matmul(arena, { ...product, columns: pixels }, { a: blurred, b: inputs, c: shareOf(batch.patches, pixels) }),
      matmul(
        arena,
        { ...product, columns: outputs },
        { a: blurred, b: skip, c: shareOf(targets, outputs) },
        plus(arena, -gain, gain, clean),
      ),
    ]);
  }

  const learner: Learner = {
    ...batch,
    layout,
    parameters,
    prepare: [],
    // The forward pass uses its targets up, and L-BFGS makes several.
    forward: [
      createScaleAdd(arena, targets.size / 4)
        .set(1, 0)
        .bind(targets, batch.targets),
      ...batch.forward,
    ],
    errorUnit: 1,
    draw: (use, index) => {
      const first = use === 'heldOut' ? kernels + ((index * SHARES) % heldOutKernels) : (index * SHARES) % kernels;
      pool.setDraw(index);
      return job.run(shares.slice(first, first + SHARES).flat());
    },
    layers: async () => unflatten(await download(gpu, parameters, layout.length), start),
  };
  const trainer = createPictureTrainer(job, arena, learner, plan);
  for await (const { layers, ...progress } of keepingBest(
    trainer,
    { layers: start, steps: 0, rate: plan.rate },
    plan.budget,
  )) {
    const { values } = await multiply(job, weightsOf(layers[0]), differences(identity(patch * patch), 1));
    const folded = rescaled(layers.with(0, { ...layers[0], weight: values }), 1, DETAIL);
    const origin = `Trained by Resolvent on ${progress.steps * plan.batch} patches of ${pool.pictures} pictures, under ${kernels} random shake, motion, Gaussian and defocus kernels.`;
    yield { ...progress, trunk: { method: 'drnn', origin, layers: folded } };
  }
}

/** Half are camera shake. None is more than `size` across. */
function randomPsf(random: Random, size: number): Psf {
  const choice = random.uniform();
  if (choice < 0.5) return { kind: 'shake', size: Math.round(random.uniform(3, size)), seed: random.integer(2 ** 24) };
  if (choice < 0.7) return { kind: 'motion', length: random.uniform(1, size - 1), angle: random.uniform(0, 180) };
  if (choice < 0.85) return { kind: 'defocus', diameter: random.uniform(1, 0.6 * size) };
  return { kind: 'gaussian', sigma: random.uniform(0.3, size / 7) };
}
