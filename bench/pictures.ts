import { openAsset } from '../src/cli/assets.ts';
import { DEFAULT_SETTINGS, isLearned, type Method, type Settings } from '../src/core/settings.ts';
import type { PixelSource, Plane, StackInfo } from '../src/core/stack.ts';
import { adapted, readShippedModel } from '../src/engine/any-psf.ts';
import { Dataset } from '../src/engine/dataset.ts';
import { type ImageProblem, targetOf, tunedRecipe } from '../src/engine/problem.ts';
import { restoreStack, type StackTask } from '../src/engine/restore-stack.ts';
import type { Job } from '../src/gpu/job.ts';
import type { Recipe } from '../src/methods/restorer.ts';

/** A picture in memory, as if it had been opened from a float32 TIFF. */
export async function imageProblem(
  { width, height, values }: Plane,
  settings: Partial<Settings>,
): Promise<ImageProblem> {
  const counts = { frames: 1, depth: 1, channels: 1, positions: 1 };
  const info: StackInfo = {
    name: 'picture',
    width,
    height,
    ...counts,
    colour: false,
    lossy: false,
    sampleType: 'float32',
    pixelSizeNm: null,
    pixelSizeSource: null,
    notices: [],
  };
  const source: PixelSource = { info, indexed: Promise.resolve(info), read: async () => values };
  return (await new Dataset(source).problem({ ...DEFAULT_SETTINGS, scene: 'image', ...settings })) as ImageProblem;
}

/** What `resolvent deconvolve` uses when it is given no model. */
export async function defaultRecipe(job: Job, method: Method, problem: ImageProblem): Promise<Recipe> {
  if (!isLearned(method)) return tunedRecipe(method, problem);
  return adapted(job, await readShippedModel(method, openAsset), targetOf(problem), problem.settings.layers);
}

export async function restoredPicture(job: Job, task: StackTask): Promise<Float32Array> {
  const bands: Float32Array<ArrayBuffer>[] = [];
  for await (const band of restoreStack(job, task, { first: 0, count: 1 }))
    bands.push(band as Float32Array<ArrayBuffer>);
  return new Float32Array(await new Blob(bands).arrayBuffer());
}
