import { InputError } from '../../core/errors.ts';
import type { Checkpoint, DrnnModel, Model } from '../../core/model.ts';
import { kernelOf, kernelRadius } from '../../core/psf.ts';
import { seededRandom } from '../../core/random.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { sum } from '../../core/statistics.ts';
import type { TrainingChoices, TrainingData } from '../../core/training-choices.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { checkDrnnTakes, type ImageTarget } from '../../methods/drnn/adapt.ts';
import { resumeDrnn, tuneDrnn } from '../../methods/drnn/train-on-pictures.ts';
import { planTraining } from '../../methods/drnn/training-plan.ts';
import { tuneBd2n2 } from '../../methods/unrolled/train-on-pictures.ts';
import { degrade } from '../../simulate/degrade.ts';
import { type Example, pairedCrops, pairedSide, randomCrops, splitPictures } from '../../simulate/picture-crops.ts';
import { adapted, type OpenAsset, readShippedModel } from '../any-psf.ts';
import type { Truth } from '../compare.ts';
import { BUNDLED_PICTURES, readPictures } from '../pictures.ts';
import { type ImageProblem, targetOf } from '../problem.ts';
import { type Course, NO_TRUTH, SAMPLE_FRAMES } from './course.ts';
import { imagePairs } from './image-pairs.ts';
import { croppedPairs } from './split-pairs.ts';

const CROP_SIDE = { hardware: 128, software: 64 };

interface Given {
  files: NamedBlob[];
  truth?: Truth;
  asset: OpenAsset;
  say(note: string): void;
}

/** Tunes the shipped any-PSF network to this PSF and noise: on pairs, or on sharp pictures that are blurred as it goes. */
export async function imageCourse(
  job: Job,
  problem: ImageProblem,
  { method, data, steps, rate }: TrainingChoices,
  given: Given,
): Promise<Course> {
  const { asset, say } = given;
  const target = targetOf(problem);
  const { seed, layers } = problem.settings;
  if (method === 'drnn') checkDrnnTakes(target.psf);
  say('Reading the pictures…');
  const { pictures, notices, words } = await picturesFor(job, problem, data, given);
  const { training, heldOut } = splitPictures(pictures);
  say('Fitting the shipped network to this PSF…');
  const start = await adapted(job, await readShippedModel(method, asset), target, layers);
  const pixels = sum(training.map(({ values }) => values.length));
  let checkpoint: (Checkpoint & { model: DrnnModel }) | undefined;
  const save = async (reached: Checkpoint): Promise<void> => {
    checkpoint = reached as typeof checkpoint;
  };

  return {
    data: words,
    notices,
    peak: target.scale,
    samples: {
      training: await blurredCrops(job, training, target, seed),
      heldOut: await blurredCrops(job, heldOut, target, seed),
    },
    learn: (job, from, report) =>
      Arena.during(job.gpu, async (arena) => {
        let models: AsyncGenerator<Model>;
        if (start.method === 'bd2n2') {
          models = tuneBd2n2(job, arena, (from ?? start) as typeof start, training, {
            steps: steps ?? undefined,
            seed,
          });
        } else {
          // A number of steps takes the place of the time limit, which a pause would use up.
          const plannedSteps = steps ?? planTraining(job.gpu.adapter, { pixels, start: 'trained' }, {}).budget.steps;
          const options = { steps: plannedSteps, rate: rate ?? undefined, seed, save };
          const plan = planTraining(job.gpu.adapter, { pixels, start: 'trained' }, options);
          if (!from)
            await report({ ...start, training: { ...start.training, steps: 0, plannedSteps, rate: plan.rate } });
          models = checkpoint
            ? resumeDrnn(job, arena, checkpoint, training, { save })
            : tuneDrnn(job, arena, start, training, { ...options, rate: plan.rate });
        }
        for await (const model of models) await report(model);
      }),
  };
}

async function picturesFor(
  job: Job,
  problem: ImageProblem,
  data: TrainingData,
  { files, truth, asset }: Given,
): Promise<{ pictures: Example[]; notices: string[]; words: string }> {
  if (data === 'simulated')
    return {
      ...(await readPictures(await Promise.all(BUNDLED_PICTURES.map(asset)))),
      words: 'the bundled photographs',
    };
  if (data === 'pairs') {
    if (!truth) throw new InputError(NO_TRUTH);
    return {
      pictures: await imagePairs(job, problem, truth),
      notices: [],
      words: `${problem.source.info.name} and its truth`,
    };
  }
  if (files.length === 0) throw new InputError('Choose some sharp pictures first.');
  return {
    ...(await readPictures(files)),
    words: files.length === 1 ? files[0].name : `${files.length} sharp pictures`,
  };
}

/** Unless they are pairs, each is blurred with its true surroundings, which are then cut away. */
async function blurredCrops(job: Job, pictures: Example[], target: ImageTarget, seed: number): Promise<FramePairs> {
  const kernel = kernelOf(target.psf);
  const radius = kernelRadius(kernel);
  const side = Math.max(CROP_SIDE[job.gpu.adapter.software ? 'software' : 'hardware'], 4 * radius);
  const random = seededRandom(seed, 9);
  if (pictures[0].observed) {
    const pairs = pairedCrops(pictures, pairedSide(pictures, side), SAMPLE_FRAMES, random);
    const [observed, truth] = [pairs.observed, pairs.truth].map((all) => all.map((value) => value * target.scale));
    return { ...pairs, observed, truth };
  }
  const wide = { left: 0, top: 0, width: side + 2 * radius, height: side + 2 * radius };
  const truth = randomCrops(pictures, wide.width, SAMPLE_FRAMES, random).map((value) => value * target.scale);
  const seeds = Array.from({ length: SAMPLE_FRAMES }, () => random.integer(2 ** 24));
  const observed = await degrade(job, truth, wide, { kernel, noise: target.noise.sigma, srgbWhite: null, seeds });
  const inner = { left: radius, top: radius, width: side, height: side };
  return croppedPairs({ ...wide, frames: SAMPLE_FRAMES, observed, truth }, inner);
}
