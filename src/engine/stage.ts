// From frames as they are stored to what the methods take, and back. Previews and exports share it.
import { driftsOf } from '../calibrate/background.ts';
import { crop, joined } from '../calibrate/sample.ts';
import { kernelOf, kernelRadius } from '../core/psf.ts';
import { seededRandom } from '../core/random.ts';
import type { Region, Samples, SampleType, StackInfo } from '../core/stack.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createGlareGuard } from '../methods/glare.ts';
import type { Restorer } from '../methods/restorer.ts';
import { createFrameLoader, createImageLoader } from '../operators/frames.ts';
import { type Grid, gridLength } from '../operators/grid.ts';
import type { Observation } from '../operators/residual.ts';
import { degrade } from '../simulate/degrade.ts';
import { degradationOf, type Problem } from './problem.ts';
import { isWhole, widened, within } from './tiles.ts';

/** Whole frames of one channel from `first` on, back to back, as stored. */
export interface Run {
  samples: Samples;
  channel: number;
  first: number;
}

/** One region of some frames, back to back. */
export interface Cutting {
  runs: Run[];
  region: Region;
  samples: Samples;
  sampleType: SampleType;
}

export interface Stage {
  observation: Observation;
  load(job: Job, cutting: Cutting): Promise<void>;
  /** The same restorer, with its estimate in the input's own values. */
  developed(arena: Arena, restorer: Restorer): Restorer;
}

export function cutOut(stack: StackInfo, runs: Run[], region: Region): Cutting {
  if (runs.length === 1 && isWhole(region, stack))
    return { runs, region, samples: runs[0].samples, sampleType: stack.sampleType };
  const frames = runs.flatMap(({ samples }) => framesIn(samples, stack));
  const samples = joined(frames.map((values) => crop({ ...stack, values }, region)));
  return { runs, region, samples, sampleType: 'float32' };
}

/** What there is to restore: the frames themselves, or with `degrade` what the blur and the noise make of them. */
export async function cutObserved(job: Job, problem: Problem, runs: Run[], region: Region): Promise<Cutting> {
  const stack = problem.source.info;
  const degradation = degradationOf(problem);
  if (!degradation) return cutOut(stack, runs, region);
  const kernel = kernelOf(degradation.psf);
  const wide = widened(region, kernelRadius(kernel), stack);
  const seeds = runs.flatMap(({ samples, channel, first }) =>
    framesIn(samples, stack).map((_, i) => seededRandom(degradation.seed, 7, channel, first + i).integer(2 ** 24)),
  );
  const sharp = new Float32Array(cutOut(stack, runs, wide).samples);
  const blurred = await degrade(job, sharp, wide, { ...degradation, kernel, seeds });
  const inner = cutOut(
    { ...stack, ...wide, sampleType: 'float32' },
    [{ ...runs[0], samples: blurred }],
    within(region, wide),
  );
  return { ...inner, runs, region };
}

export function createStage(arena: Arena, grid: Grid, problem: Problem, sampleType: SampleType): Stage {
  if (problem.kind === 'image') {
    const { psf } = problem.calibration.scene;
    const loader = createImageLoader(arena, grid, sampleType, problem.tone);
    const { saturation, black } = problem.tone;
    const guard =
      psf && saturation !== null && createGlareGuard(arena, grid, kernelOf(psf), loader, saturation - black);
    return {
      observation: loader,
      async load(job, { samples }) {
        await loader.load(job, samples);
        if (guard) await guard(job);
      },
      developed(owner, restorer) {
        const estimate = owner.storage('developed', gridLength(grid));
        const develop = loader.develop(restorer.estimate, estimate);
        return { estimate, run: (job) => restorer.run(job).then(() => job.run([develop])) };
      },
    };
  }
  const { background, source } = problem;
  const loader = createFrameLoader(arena, grid, sampleType);
  let mapped: Region | undefined;
  return {
    observation: { values: loader.values },
    load(job, { runs, region, samples }) {
      if (mapped !== region) loader.setMap(crop({ ...source.info, values: background.map }, region).values);
      mapped = region;
      return loader.load(job, samples, driftsOf(background, runs[0].samples));
    },
    developed: (_, restorer) => restorer,
  };
}

function framesIn(samples: Samples, { width, height }: StackInfo): Samples[] {
  const pixels = width * height;
  return Array.from({ length: samples.length / pixels }, (_, i) => samples.subarray(i * pixels, (i + 1) * pixels));
}
