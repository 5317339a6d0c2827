// A DRNN for one PSF, set up to learn. Its first layer is W + ΔQ, where W is what it started with and Q gives the
// coordinates of coordinates.ts. The optimizer sees only Δ, and the network only the sum, so any network can be
// tuned, whether or not Q could be factored out of it. A skip is set aside and stays as it is.
import type { DenseLayer, DrnnModel } from '../../core/model.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { matmul, plus } from '../../operators/matmul.ts';
import { part } from '../../optimizers/vectors.ts';
import { hiddenLevel, type ImageTarget, stageFor } from './adapt.ts';
import { createBackpropagation } from './backpropagation.ts';
import { DETAIL, differences, rescaled } from './coordinates.ts';
import { modelledTaps } from './kernel-reach.ts';
import { downloadMatrix, type Matrix, uploadMatrix, weightsOf } from './matrix.ts';
import { flatten, layoutOf, roundUp, unflatten } from './network.ts';
import { NO_BLUR, type PicturePool, USES } from './picture-pool.ts';
import type { Learner } from './picture-trainer.ts';
import { joinSkip, type SkipNetwork } from './skip.ts';

/** Training takes the network's hidden units divided by `hidden`, and its output by `output`. */
export interface Coordinates {
  /** Q. */
  inputs: Matrix;
  hidden: number;
  output: number;
}

/** How far beyond the block the restoration that Q starts from reaches: the paper's 31 less its 11, halved. */
const CONTEXT = 10;
/** The mean of a patch matters far more than any one difference, and this lets it be learned sooner. */
const BRIGHTNESS_GAIN = 30;

/** A network without a skip has to restore the patch's brightness too, so its Q has a row for that. */
export async function coordinatesFor(
  job: Job,
  target: ImageTarget,
  { patch, block, hasSkip }: { patch: number; block: number; hasSkip: boolean },
): Promise<Coordinates> {
  const stage = await stageFor(job, target, patch, Math.min(patch, block + 2 * CONTEXT));
  const hidden = hiddenLevel(stage);
  const inputs = differences(stage.filters, hidden);
  if (!hasSkip) inputs.values.fill(BRIGHTNESS_GAIN / inputs.columns, 0, inputs.columns);
  return { inputs, hidden, output: hasSkip ? DETAIL * stage.level : 2 * DETAIL * hidden };
}

/** `state` is all that the network as it stands depends on. */
export async function createOnePsfLearner(
  job: Job,
  arena: Arena,
  start: Omit<DrnnModel, 'layers'> & SkipNetwork,
  pool: PicturePool,
  { rows, seed }: { rows: number; seed: number },
): Promise<Learner & { state: GPUBuffer[] }> {
  const { skip } = start;
  const { patch, block } = layoutOf(start.layers);
  const { inputs, hidden, output } = await coordinatesFor(job, start, { patch, block, hasSkip: skip !== null });
  const [first, ...rest] = rescaled(start.layers, 1 / hidden, 1 / output);
  const learned = [{ ...first, inputs: inputs.rows, weight: new Float32Array(first.outputs * inputs.rows) }, ...rest];
  const layout = layoutOf(learned);
  const parameters = arena.filled('parameters', flatten(learned, 1));

  const { inputs: coordinates, outputs: units, weight: delta } = layout.layers[0];
  const [pixels, outputs] = [patch * patch, block * block].map((count) => roundUp(count, 4));
  const [q, base] = [uploadMatrix(arena, 'coordinates', inputs), uploadMatrix(arena, 'first layer', weightsOf(first))];
  const [weight, gradient] = ['folded layer', 'its gradient'].map((label) => arena.storage(label, units * pixels));
  const batch = createBackpropagation(arena, layout, parameters, rows, { inputs: pixels, weight, gradient });
  const fold = matmul(
    arena,
    { rows: units, columns: pixels, inner: coordinates },
    { a: part(parameters, delta), b: q, c: weight },
    plus(arena, 1, 1, base),
  );
  const throughFold = matmul(
    arena,
    { rows: units, columns: coordinates, inner: pixels, transposeB: true },
    { a: gradient, b: q, c: part(batch.gradient, delta) },
  );

  const clean = arena.storage('clean blocks', rows * outputs);
  const skipWeights = skip ? uploadMatrix(arena, 'skip', skip) : arena.storage('no skip', outputs * pixels);
  const whatSkipMisses = matmul(
    arena,
    { rows, columns: outputs, inner: pixels, transposeB: true },
    { a: batch.patches, b: skipWeights, c: batch.targets },
    plus(arena, -1 / output, 1 / output, clean),
  );
  const blur = { taps: modelledTaps(start.psf), noise: start.noise.sigma / start.scale, orObserved: true };
  const [training, heldOut] = USES.map((use) => [
    pool.simulation(use, { count: rows, seed, size: patch, ...blur }, batch.patches),
    pool.simulation(use, { count: rows, seed, size: block, taps: NO_BLUR, noise: 0 }, clean),
  ]);

  const layers = async (): Promise<DenseLayer[]> => {
    const [moved, ...others] = unflatten(await download(arena.gpu, parameters, layout.length), learned);
    const { values } = await downloadMatrix(arena.gpu, weight, first.outputs, first.inputs);
    const folded = [{ ...moved, inputs: first.inputs, weight: values }, ...others];
    return joinSkip({ skip, layers: rescaled(folded, hidden, output) });
  };
  return {
    ...batch,
    layout,
    parameters,
    state: [parameters, base],
    prepare: [fold],
    forward: [whatSkipMisses, ...batch.forward],
    backward: [...batch.backward, throughFold],
    errorUnit: output * start.scale,
    draw: (use, index) => {
      pool.setDraw(index);
      return job.run({ training, heldOut }[use]);
    },
    layers,
  };
}
