import { driftsOf } from '../../calibrate/background.ts';
import { kernelOf, psfWidth } from '../../core/psf.ts';
import type { Samples } from '../../core/stack.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { createFitter, type Fitter } from '../../localize/fitter.ts';
import { createRestorer, type Recipe } from '../../methods/restorer.ts';
import { createFrameLoader } from '../../operators/frames.ts';
import { type Grid, gridFor } from '../../operators/grid.ts';
import type { SpikesProblem } from '../problem.ts';

/** A fitter with all that feeds it. */
export interface Rig {
  grid: Grid;
  fitter: Fitter;
  /** Takes up to a batch of frames as stored, and plants their candidates. */
  load(job: Job, samples: Samples): Promise<void>;
}

export interface RigPlan {
  frames: number;
  joint: boolean;
  /** Its peaks are the first candidates. Without it they are the peaks of the frame itself. */
  finder?: Recipe;
  /** Added to the survey's map of the background. */
  correction: Float32Array;
}

export function createRig(arena: Arena, problem: SpikesProblem, { frames, joint, finder, correction }: RigPlan): Rig {
  const { source, calibration, background } = problem;
  const { psf } = calibration.scene;
  const grid = gridFor(source.info, frames, kernelOf(psf));
  const loader = createFrameLoader(arena, grid, source.info.sampleType);
  loader.setMap(background.map.map((level, i) => level + correction[i]));
  const restorer = finder && createRestorer(arena, grid, { values: loader.values }, finder);
  const fitter = createFitter(arena, grid, loader, { width: psfWidth(psf), joint, sources: restorer?.estimate });
  return {
    grid,
    fitter,
    async load(job, samples) {
      await loader.load(job, samples, driftsOf(background, samples));
      await restorer?.run(job);
      await fitter.begin(job);
    },
  };
}
