import { driftsOf } from '../../calibrate/background.ts';
import { crop } from '../../calibrate/sample.ts';
import { kernelOf, psfWidth } from '../../core/psf.ts';
import type { Region, Samples } from '../../core/stack.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { createFinderSolver, type Finder } from '../../localize/finder.ts';
import { createFitter, type Fitter } from '../../localize/fitter.ts';
import { createFrameLoader } from '../../operators/frames.ts';
import { type Grid, gridFor } from '../../operators/grid.ts';
import type { SpikesProblem } from '../problem.ts';
import { isWhole } from '../tiles.ts';

/** A fitter with all that feeds it. */
export interface Rig {
  grid: Grid;
  fitter: Fitter;
  /** Takes a window of up to a batch of whole frames as stored, and plants its candidates. */
  load(job: Job, samples: Samples, window: Region): Promise<void>;
}

export interface RigPlan {
  /** Of every window. */
  size: { width: number; height: number };
  frames: number;
  joint: boolean;
  /** Its peaks are the first candidates. Without it they are the peaks of the frame itself. */
  finder?: Finder;
  /** Added to the survey's map of the background. */
  correction: Float32Array;
}

export function createRig(arena: Arena, problem: SpikesProblem, plan: RigPlan): Rig {
  const { size, frames, joint, finder, correction } = plan;
  const { source, calibration, background } = problem;
  const { psf } = calibration.scene;
  const grid = gridFor(size, frames, kernelOf(psf));
  const loader = createFrameLoader(arena, grid, source.info.sampleType);
  const map = { ...source.info, values: background.map.map((level, i) => level + correction[i]) };
  const solver = finder && createFinderSolver(arena, grid, loader.values, finder);
  const sources = solver && { buffer: solver.estimate, ...finder.optics };
  const fitter = createFitter(arena, grid, loader, { width: psfWidth(psf), joint, sources });
  let mapped: Region | undefined;
  return {
    grid,
    fitter,
    async load(job, samples, window) {
      if (window !== mapped) loader.setMap(crop(map, window).values);
      mapped = window;
      await loader.load(job, cut(samples, source.info, window), driftsOf(background, samples));
      await solver?.run(job);
      await fitter.begin(job);
    },
  };
}

function cut(samples: Samples, frame: { width: number; height: number }, window: Region): Samples {
  if (isWhole(window, frame)) return samples;
  const lines = (samples.length / (frame.width * frame.height)) * window.height;
  const kept = samples.slice(0, lines * window.width);
  for (let line = 0; line < lines; line++) {
    const row = Math.floor(line / window.height) * frame.height + window.top + (line % window.height);
    const start = row * frame.width + window.left;
    kept.set(samples.subarray(start, start + window.width), line * window.width);
  }
  return kept;
}
