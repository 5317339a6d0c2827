// Judges the networks that training reports, by restoring whole frames as Compare would.
import type { Model } from '../../core/model.ts';
import { kernelOf } from '../../core/psf.ts';
import type { Tint } from '../../core/raster.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { Plane } from '../../core/stack.ts';
import { dot, mean, meanSquaredDifference, quantiles } from '../../core/statistics.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { createRestorer, type Recipe } from '../../methods/restorer.ts';
import { learnedLayers } from '../../methods/unrolled/layers.ts';
import { createFrameLoader, createFrameReader, createImageLoader, PLAIN_TONE } from '../../operators/frames.ts';
import { gridFor } from '../../operators/grid.ts';
import { weightsOf } from '../model-fit.ts';
import type { Errors, Shapes, Showing } from './api.ts';
import type { Course } from './course.ts';

/** Adds a network to what has been shown so far. */
export type Examiner = (job: Job, model: Model, before: Showing | null) => Promise<Showing>;

export async function createExaminer(job: Job, course: Course, fista: Recipe): Promise<Examiner> {
  const { samples, data, notices, peak } = course;
  const { width, height, observed, truth } = samples.heldOut;
  const shown = richestFrame(samples.heldOut);
  const planeOf = (frames: Float32Array): Plane => ({
    width,
    height,
    values: frames.slice(shown * width * height, (shown + 1) * width * height),
  });
  const [low, high] = quantiles(planeOf(truth).values, [0.002, 0.998]);
  const ownRange: Tint = { range: [low, high], gamma: 1 };
  const tints = course.tints ?? { observed: ownRange, estimate: ownRange };
  const examine = async (job: Job, recipe: Recipe): Promise<{ errors: Errors; estimate: Plane }> => {
    const [seen, unseen] = [
      await restored(job, recipe, samples.training),
      await restored(job, recipe, samples.heldOut),
    ];
    const errors = {
      training: meanSquaredDifference(seen, samples.training.truth),
      heldOut: meanSquaredDifference(unseen, samples.heldOut.truth),
    };
    return { errors, estimate: planeOf(unseen) };
  };
  const baseline = await examine(job, fista);
  let last: { weights: unknown; errors: Errors; estimate: Plane } | undefined;
  let firstRate: number | undefined;

  return async (job, model, before) => {
    const weights = weightsOf(model);
    if (!last || last.weights !== weights) last = { weights, ...(await examine(job, model)) };
    const { steps, plannedSteps, rate } = model.training;
    firstRate ??= rate;
    const latest = shapesOf(model);
    return {
      data,
      scene: model.scene,
      notices,
      plannedSteps,
      history: [...(before?.history ?? []), { step: steps, ...last.errors }],
      fista: baseline.errors,
      peak,
      sample: {
        observed: planeOf(observed),
        target: planeOf(truth),
        fista: baseline.estimate,
        estimate: last.estimate,
      },
      tints,
      shapes: { first: before?.shapes.first ?? latest, latest },
      rateCutTo: rate && rate !== firstRate ? rate : null,
    };
  };
}

function restored(job: Job, recipe: Recipe, pairs: FramePairs): Promise<Float32Array> {
  return Arena.during(job.gpu, async (arena) => {
    const grid = gridFor(pairs, pairs.frames, kernelOf(recipe.psf), recipe.scene);
    const loader =
      recipe.scene === 'image'
        ? createImageLoader(arena, grid, 'float32', PLAIN_TONE)
        : createFrameLoader(arena, grid, 'float32');
    await loader.load(job, pairs.observed);
    const restorer = createRestorer(arena, grid, loader, recipe);
    await restorer.run(job);
    return createFrameReader(arena, grid, restorer.estimate)(pairs.frames);
  });
}

/** The one whose truth varies most. */
function richestFrame({ width, height, frames, truth }: FramePairs): number {
  const variances = Array.from({ length: frames }, (_, i) => {
    const frame = truth.subarray(i * width * height, (i + 1) * width * height);
    return dot(frame, frame) / frame.length - mean(frame) ** 2;
  });
  return variances.indexOf(Math.max(...variances));
}

function shapesOf(model: Model): Shapes {
  if (model.method === 'bd2n2') return { method: 'bd2n2', curves: learnedLayers(model).map((one) => one.activations) };
  return { method: 'drnn', t: model.layers.slice(0, -1).map(({ t }) => t.map((own) => own * model.scale)) };
}
