import { joined } from '../calibrate/sample.ts';
import { kernelOf } from '../core/psf.ts';
import type { PixelSource, Region, Series } from '../core/stack.ts';
import type { Shown } from '../display/shown.ts';
import { Arena } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import { createBlur } from '../operators/blur.ts';
import { createFrameLoader } from '../operators/frames.ts';
import { type Grid, gridLength, toGrid } from '../operators/grid.ts';
import { Memo } from './memo.ts';
import { overviewOf } from './overview.ts';
import { degradationOf, type Problem } from './problem.ts';
import type { Restoration, Restorations, Staged } from './restorations.ts';
import { type Cutting, createStage, cutObserved, cutOut, type Run } from './stage.ts';

/** A new one of these is made whenever the buffer is filled anew, so its identity stands for the contents. */
export interface Contents {
  buffer: GPUBuffer;
}

/** The buffers of the frame on screen. Each step is redone only when something that it depends on has changed. */
export class FramePreview {
  private readonly memo: Memo;

  constructor(
    gpu: Gpu,
    private readonly restorations: Restorations,
  ) {
    this.memo = new Memo(() => new Arena(gpu));
  }

  /** One frame of each series. */
  runs(role: string, source: PixelSource, series: Series[], first: number): Promise<Run[]> {
    const places = series.flatMap(({ channel, position }) => [channel, position]);
    return this.memo.get(`${role} runs`, [source, first, ...places], () =>
      Promise.all(
        series.map(async (one) => ({ samples: await source.read(one, first, 1), channel: one.channel, first })),
      ),
    );
  }

  /** With a problem, it is what the methods get. */
  cutting(
    job: Job,
    role: string,
    source: PixelSource,
    runs: Run[],
    region: Region,
    problem?: Problem,
  ): Promise<Cutting> {
    const inputs = [runs, JSON.stringify([region, problem && degradationOf(problem)])];
    return this.memo.get(`${role} cutting`, inputs, () =>
      problem ? cutObserved(job, problem, runs, region) : cutOut(source.info, runs, region),
    );
  }

  /** The values as they are stored. */
  async loaded(job: Job, role: string, grid: Grid, { samples, sampleType }: Cutting): Promise<Contents> {
    const loader = await this.memo.get(`${role} loader`, [JSON.stringify(grid), sampleType], (arena) =>
      createFrameLoader(arena, grid, sampleType),
    );
    return this.memo.get(role, [loader, samples], async () => {
      await loader.load(job, samples);
      return { buffer: loader.values };
    });
  }

  async staged(job: Job, grid: Grid, problem: Problem, cutting: Cutting): Promise<Staged & Contents> {
    const meaning =
      problem.kind === 'image' ? JSON.stringify([problem.tone, problem.settings.psf]) : problem.background;
    const release = (): Promise<void> => this.restorations.stop();
    const stage = await this.memo.get(
      'stage',
      [JSON.stringify(grid), cutting.sampleType, meaning],
      (arena) => createStage(arena, grid, problem, cutting.sampleType),
      release,
    );
    const load = async (): Promise<Staged & Contents> => {
      await stage.load(job, cutting);
      return { grid, stage, buffer: stage.observation.values };
    };
    return this.memo.get('staged', [stage, cutting], load, release);
  }

  /** Hx: what the camera would have seen of an estimate. */
  async reblurred(job: Job, grid: Grid, restoration: Restoration): Promise<Contents> {
    const { light, recipe } = restoration;
    const { buffer, dispatches } = await this.memo.get(`${recipe.method} blur`, [light], (arena) => {
      const output = arena.storage('reblurred', gridLength(grid));
      return {
        buffer: output,
        dispatches: createBlur(arena, grid, kernelOf(recipe.psf)).apply('forward', light, output),
      };
    });
    return this.memo.get(`${recipe.method} reblurred`, [buffer, restoration], async () => {
      await job.run(dispatches);
      return { buffer };
    });
  }

  /** The whole of a large frame, `shrinking` times smaller. */
  overview(source: PixelSource, runs: Run[]): Promise<{ shown: Shown; shrinking: number }> {
    return this.memo.get('overview', [runs], (arena) => {
      const planes = runs.map(({ samples }) => overviewOf(source.info, samples));
      const [{ width, height, shrinking }] = planes;
      const grid = { width, height, margin: 0, frames: runs.length };
      return { shown: { grid, values: arena.filled('overview', toGrid(grid, joined(planes))) }, shrinking };
    });
  }

  /** Anything else that is worked out from the buffers. */
  derived<T>(name: string, inputs: unknown[], compute: () => Promise<T>): Promise<T> {
    return this.memo.get(name, inputs, compute);
  }

  clear(): void {
    this.memo.clear();
  }
}
