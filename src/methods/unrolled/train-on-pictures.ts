// BD²N² for images: one network for every PSF, and the training that makes it or tunes it to one.
import { BAND_GROUPS } from '../../core/bands.ts';
import { type AnyPsfModel, type Bd2n2Model, countLayers, PARAMETERS_PER_LAYER } from '../../core/model.ts';
import { type Kernel, kernelOf, kernelRadius } from '../../core/psf.ts';
import { type Random, seededRandom } from '../../core/random.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { Plane } from '../../core/stack.ts';
import { clamp, mean } from '../../core/statistics.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { createBlur } from '../../operators/blur.ts';
import { createFrameReader, createImageLoader, PLAIN_TONE } from '../../operators/frames.ts';
import { fromGrid, type Grid, gridLength, toGrid } from '../../operators/grid.ts';
import { hessianFree, type LeastSquares } from '../../optimizers/hessian-free.ts';
import { sumOfSquares } from '../../optimizers/sum-of-squares.ts';
import { addNoise } from '../../simulate/camera.ts';
import { type Example, pairedCrops, pairedSide, randomCrops, splitPictures } from '../../simulate/picture-crops.ts';
import { createObjective } from './objective.ts';
import { averaged } from './train.ts';

export const ANY_PSF_BD2N2_PATH = 'models/any-psf-bd2n2.safetensors';

const ROW = BAND_GROUPS.image * PARAMETERS_PER_LAYER;
/** Close to w³ / (w² + t²), a smooth hard threshold, with momentum. */
const UNTRAINED = [1, -0.35, 0, 0, -0.65, Math.log(0.75), 0, 0.55];
/** c₁ stays 1, so that an edge far stronger than any in training passes as it is. */
const HESSIAN_FREE = { cgIterations: 4, sketchesPerStep: 2, isFixed: (i: number) => i % PARAMETERS_PER_LAYER === 0 };
/** From this share of the range to twice it, the parameters pass over to those for noisy pictures. */
const NOISY_FROM = 2 / 255;
/**
 * Trained layers undo each other's overshoots, so leaving many out or repeating many can leave a picture worse than it
 * was. This share of them may be.
 */
const MOST_RESAMPLED = 0.4;
export const TUNING = { steps: 12, pixels: 2 ** 17, leastDamping: 0.03 };
/** A crop with its margin is at least this, which Fourier transforms fit exactly. */
const CROP_WITH_MARGIN = 136;

/** Crops that share a noise level, on a scale of 0 to 1. Each has its own kernel, or all have the one. */
export interface Lesson {
  kernels: Kernel[];
  crops: number;
  noise: number;
  /** Of the crops, where the pictures have no room for the usual one. */
  side?: number;
}

interface Exercise {
  objective: LeastSquares;
  pixels: number;
  /** Puts new crops under the objective. */
  draw(job: Job, pictures: Example[], ...seed: number[]): Promise<void>;
}

/**
 * The layers follow one schedule from first to last, so another number of them is read off the same curves.
 * A very different number starts untrained.
 */
export function adaptBd2n2(
  { parameters, noisy = parameters }: AnyPsfModel & { method: 'bd2n2' },
  { psf, noise, scale }: Pick<Bd2n2Model, 'psf' | 'noise' | 'scale'>,
  layers: number,
): Bd2n2Model {
  const last = countLayers({ scene: 'image', parameters }) - 1;
  const noisiness = clamp(Math.log2(noise.sigma / scale / NOISY_FROM), 0, 1);
  const resampled = Float32Array.from({ length: layers * ROW }, (_, i) => {
    const nearest = Math.round((Math.floor(i / ROW) * last) / (layers - 1 || 1));
    const at = nearest * ROW + (i % ROW);
    return parameters[at] + noisiness * (noisy[at] - parameters[at]);
  });
  return {
    method: 'bd2n2',
    scene: 'image',
    psf,
    noise,
    scale,
    parameters: Math.abs(layers - last - 1) > MOST_RESAMPLED * (last + 1) ? untrainedParameters(layers) : resampled,
    training: { sources: null, optimizer: 'hessian-free', seed: 0, steps: 0, plannedSteps: 0, frames: 0, loss: null },
  };
}

export function untrainedParameters(layers: number): Float32Array {
  return Float32Array.from({ length: layers * ROW }, (_, i) => UNTRAINED[i % PARAMETERS_PER_LAYER]);
}

/** Yields the parameters after each step, with the mean squared error on that step's crops. */
export async function* trainAnyPsfBd2n2(
  job: Job,
  arena: Arena,
  lessons: Lesson[],
  pictures: Plane[],
  start: Float32Array,
  { steps, seed, leastDamping }: { steps: number; seed: number; leastDamping: number },
): AsyncGenerator<{ step: number; parameters: Float32Array; loss: number }> {
  const exercises = lessons.map((lesson) => createExercise(arena, lesson, start));
  const resample = async (step: number): Promise<void> => {
    for (const [i, exercise] of exercises.entries()) await exercise.draw(job, pictures, seed, step, i);
  };
  await resample(0);
  const objectives = exercises.map(({ objective }) => objective);
  const options = { ...HESSIAN_FREE, steps, firstDamping: 0.1, leastDamping, resample };
  yield* averaged(hessianFree(job, arena, sumOfSquares(arena, objectives), start, options), steps / 2);
}

/** Goes on from `start` to its planned steps. Yields the best network so far on crops that it does not learn from. */
export async function* tuneBd2n2(
  job: Job,
  arena: Arena,
  start: Bd2n2Model,
  pictures: Example[],
  { steps: plannedSteps = TUNING.steps, seed }: { steps?: number; seed: number },
): AsyncGenerator<Bd2n2Model> {
  const kernel = kernelOf(start.psf);
  const { training, heldOut } = splitPictures(pictures);
  const usualSide = cropSide(kernelRadius(kernel));
  const crops = Math.ceil(TUNING.pixels / usualSide ** 2);
  const side = pictures[0].observed ? pairedSide(heldOut, usualSide) : usualSide;
  const lesson = { kernels: [kernel], crops, side, noise: start.noise.sigma / start.scale };
  const [learning, testing] = [true, false].map((balanced) =>
    createExercise(arena, lesson, start.parameters, balanced),
  );
  await testing.draw(job, heldOut, seed);
  const heldOutLoss = async (parameters: Float32Array): Promise<number> =>
    (2 * (await testing.objective.loss(job, parameters)) * start.scale ** 2) / testing.pixels;

  const taken = start.training.steps < start.training.plannedSteps ? start.training.steps : 0;
  const steps = plannedSteps - taken;
  const resample = (step: number): Promise<void> => learning.draw(job, training, seed, taken + step);
  await resample(0);
  const options = { ...HESSIAN_FREE, steps, firstDamping: 0, leastDamping: TUNING.leastDamping, resample };
  const descent = hessianFree(job, arena, learning.objective, start.parameters, options);
  let best = { parameters: start.parameters, loss: Number.POSITIVE_INFINITY };
  for await (const { step, parameters } of averaged(descent, steps / 2)) {
    const loss = await heldOutLoss(parameters);
    if (loss < best.loss) best = { parameters, loss };
    const progress = { seed, steps: taken + step, plannedSteps, frames: pictures.length, loss: best.loss };
    yield { ...start, parameters: best.parameters, training: { ...start.training, ...progress } };
  }
}

/**
 * Scores are means of logarithms, so a crop counts by its relative error: smooth ones and clean ones as much as any.
 * Its border counts less, as a whole picture has far less of it.
 */
function emphasisOf(
  { width: side, margin, frames }: Grid,
  blurred: Float32Array,
  sharp: Float32Array,
  noise: number,
): Float32Array {
  const emphasis = new Float32Array(blurred.length);
  for (let frame = 0; frame < frames; frame++) {
    const values = sharp.subarray(frame * side * side, (frame + 1) * side * side);
    const damage = mean(values.map((value, i) => (value - blurred[frame * side * side + i]) ** 2));
    // Restoration leaves about this mean squared error.
    const left = damage * Math.max(noise, 1e-3) ** 0.6 + 1e-6;
    const isBorder = (place: number): boolean => Math.min(place, side - 1 - place) < margin;
    emphasis.set(
      values.map((_, i) => (isBorder(i % side) || isBorder(Math.floor(i / side)) ? 0.5 : 1) / Math.sqrt(left)),
      frame * side * side,
    );
  }
  return emphasis;
}

function cropSide(radius: number): number {
  return Math.max(CROP_WITH_MARGIN - 2 * radius, 3 * radius);
}

/** Each crop is blurred with its true surroundings, which the network then does not see. Unless it is `balanced`, the loss is the plain squared error. */
function createExercise(
  arena: Arena,
  { kernels, crops, noise, side: given }: Lesson,
  parameters: Float32Array,
  balanced = true,
): Exercise {
  const margin = Math.max(...kernels.map(kernelRadius));
  const side = given ?? cropSide(margin);
  const grid = { width: side, height: side, margin, frames: crops };
  const whole = { width: side + 2 * margin, height: side + 2 * margin, margin: 0, frames: crops };
  const blur = createBlur(arena, grid, ...kernels);
  const [truth, blurred, emphasis] = ['truth', 'blurred', 'emphasis'].map((label) =>
    arena.storage(label, gridLength(grid)),
  );
  const blurring = blur.apply('forward', truth, blurred);
  const readBlurred = createFrameReader(arena, grid, blurred);
  const loader = createImageLoader(arena, grid, 'float32', PLAIN_TONE);
  const model = { scene: 'image', parameters, scale: 1, noise: { sigma: noise, gain: 0 } } as const;
  const simulated = async (
    job: Job,
    pictures: Plane[],
    random: Random,
  ): Promise<Pick<FramePairs, 'observed' | 'truth'>> => {
    const sharp = toGrid(whole, randomCrops(pictures, whole.width, crops, random));
    arena.gpu.write(truth, sharp);
    await job.run(blurring);
    const values = await readBlurred(crops);
    addNoise({ ...grid, values }, model.noise, random);
    return { observed: values, truth: fromGrid(grid, sharp) };
  };
  return {
    objective: createObjective(
      arena,
      blur,
      { observed: loader.values, truth, emphasis: balanced ? emphasis : undefined },
      model,
    ),
    pixels: side * side * crops,
    async draw(job, pictures, ...seed) {
      const random = seededRandom(6, ...seed);
      const pairs = pictures[0].observed
        ? pairedCrops(pictures, side, crops, random)
        : await simulated(job, pictures, random);
      arena.gpu.write(truth, toGrid(grid, pairs.truth));
      await loader.load(job, pairs.observed);
      arena.gpu.write(emphasis, toGrid(grid, emphasisOf(grid, pairs.observed, pairs.truth, noise)));
    },
  };
}
