// The part of a frame that is unrolled: choosing it, and putting it on the GPU.
import { kernelOf } from '../../core/psf.ts';
import { type Raster, valueAt } from '../../core/raster.ts';
import type { Plane, Region } from '../../core/stack.ts';
import { clamp } from '../../core/statistics.ts';
import type { Point } from '../../core/view.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { type Blur, createBlur } from '../../operators/blur.ts';
import { createImageLoader } from '../../operators/frames.ts';
import { fromGrid, type Grid, gridFor, gridLength } from '../../operators/grid.ts';
import type { Observation } from '../../operators/residual.ts';
import type { Truth } from '../compare.ts';
import { truthSeries } from '../dataset.ts';
import { type Problem, psfOf } from '../problem.ts';
import { createStage, cutObserved, cutOut, type Run } from '../stage.ts';
import type { Excerpt } from './api.ts';

/** Plain data, from which the excerpt can be staged on any device. */
export interface Subject {
  problem: Problem;
  truth: Truth | undefined;
  frame: number;
  runs: Run[];
  region: Region;
}

export interface Staged {
  blur: Blur;
  observation: Observation;
  observed: Raster;
  truth: Raster | null;
}

const USUAL_SIDE = { spikes: { hardware: 64, software: 64 }, image: { hardware: 128, software: 64 } };
/** A layer keeps five planes, for each of three methods. Together they may take this many floats. */
const RECORDING = { planes: 15, floats: 2 ** 26, leastSide: 16 };

export function regionOf(
  { side, centre }: Excerpt,
  problem: Problem,
  { layers, software, overview }: { layers: number; software: boolean; overview: Plane & { shrinking: number } },
): Region {
  const stack = problem.source.info;
  const { margin } = gridFor(stack, 1, kernelOf(psfOf(problem)), problem.kind);
  const most = Math.floor(Math.sqrt(RECORDING.floats / (RECORDING.planes * layers * problem.channels.length)));
  const wanted = side ?? USUAL_SIDE[problem.kind][software ? 'software' : 'hardware'];
  const fitting = Math.min(wanted, Math.max(RECORDING.leastSide, most - 2 * margin));
  return squareAround(centre ?? busiestPlace(overview, fitting), fitting, stack);
}

/** As much of it as the frame has room for. */
export function squareAround({ x, y }: Point, side: number, frame: { width: number; height: number }): Region {
  const [width, height] = [frame.width, frame.height].map((whole) => Math.min(whole, side));
  return {
    left: clamp(Math.round(x - width / 2), 0, frame.width - width),
    top: clamp(Math.round(y - height / 2), 0, frame.height - height),
    width,
    height,
  };
}

/** The centre of the square that varies most over an eighth of its side: shapes count, more than grain. */
export function busiestPlace({ width, height, values, shrinking }: Plane & { shrinking: number }, side: number): Point {
  const [across, down] = [width, height].map((whole) => Math.min(whole, Math.max(4, Math.round(side / shrinking))));
  const lag = Math.ceil(Math.min(across, down) / 8);
  let best = { activity: -1, x: 0, y: 0 };
  for (let top = 0; top + down <= height; top += Math.ceil(down / 4)) {
    for (let left = 0; left + across <= width; left += Math.ceil(across / 4)) {
      let activity = 0;
      for (let y = top; y < top + down - lag; y += 2) {
        for (let i = y * width + left; i < y * width + left + across - lag; i++)
          activity += (values[i + lag] - values[i]) ** 2 + (values[i + lag * width] - values[i]) ** 2;
      }
      if (activity > best.activity) best = { activity, x: left + across / 2, y: top + down / 2 };
    }
  }
  return { x: best.x * shrinking, y: best.y * shrinking };
}

/** One frame of each of the problem's channels, from its own stack or from its truth. */
export function readRuns({ source, settings, channels }: Problem, first: number, from = source): Promise<Run[]> {
  return Promise.all(
    channels.map(async (channel) => ({
      samples: await from.read(truthSeries(from.info, { ...settings, channel }), first, 1),
      channel,
      first,
    })),
  );
}

export async function stageExcerpt(job: Job, arena: Arena, subject: Subject): Promise<Staged> {
  const { problem, runs, region } = subject;
  const kernel = kernelOf(psfOf(problem));
  const grid = gridFor(region, runs.length, kernel, problem.kind);
  const cutting = await cutObserved(job, problem, runs, region);
  const { observation, load } = createStage(arena, grid, problem, cutting.sampleType);
  await load(job, cutting);
  return {
    blur: createBlur(arena, grid, kernel),
    observation,
    observed: await readRaster(job, grid, observation.values),
    truth: await truthOf(job, arena, grid, subject),
  };
}

async function truthOf(job: Job, arena: Arena, grid: Grid, subject: Subject): Promise<Raster | null> {
  const { problem, truth, frame, region } = subject;
  if (!truth) return null;
  const runs = truth.source === problem.source ? subject.runs : await readRuns(problem, frame, truth.source);
  const values = new Float32Array(cutOut(truth.source.info, runs, region).samples);
  if (problem.kind === 'spikes') return { width: grid.width, height: grid.height, values };
  const loader = createImageLoader(arena, grid, 'float32', { ...problem.tone, saturation: null, padding: null });
  await loader.load(job, values);
  return readRaster(job, grid, loader.values);
}

export function rasterOf(grid: Grid, padded: Float32Array): Raster {
  return { width: grid.width, height: grid.height, values: fromGrid(grid, padded) };
}

export async function readRaster(job: Job, grid: Grid, buffer: GPUBuffer): Promise<Raster> {
  return rasterOf(grid, await download(job.gpu, buffer, gridLength(grid)));
}

/** Away from the borders: the brightest source, or the pixel of an image that its blur changed most. */
export function strikingPixel({ observed, truth }: Staged, { problem, region }: Subject): Point {
  const { width, height } = observed;
  const [insetX, insetY] = [width >> 3, height >> 3];
  const interest = (x: number, y: number): number => {
    if (problem.kind === 'spikes') return valueAt(truth ?? observed, { x, y });
    const other = truth ? valueAt(truth, { x, y }) : valueAt(observed, { x: Math.max(0, x - 1), y });
    return Math.abs(valueAt(observed, { x, y }) - other);
  };
  let best = { interest: Number.NEGATIVE_INFINITY, x: width >> 1, y: height >> 1 };
  for (let y = insetY; y < height - insetY; y++) {
    for (let x = insetX; x < width - insetX; x++)
      if (interest(x, y) > best.interest) best = { interest: interest(x, y), x, y };
  }
  return { x: region.left + best.x, y: region.top + best.y };
}
