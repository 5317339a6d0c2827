import { type Background, driftsOf } from '../calibrate/background.ts';
import { kernelOf, type Psf } from '../core/psf.ts';
import type { Method } from '../core/settings.ts';
import type { PixelSource, Samples, Series } from '../core/stack.ts';
import { Arena } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import { createRestorer, type Recipe, type Restorer } from '../methods/restorer.ts';
import { createBlur } from '../operators/blur.ts';
import { createFrameLoader } from '../operators/frames.ts';
import { type Grid, gridLength } from '../operators/grid.ts';
import { Memo } from './memo.ts';

/** A new one of these is made whenever the buffer is filled anew, so its identity stands for the contents. */
export interface Contents {
  buffer: GPUBuffer;
}

/** The buffers of the frame on screen. Each step is redone only when something that it depends on has changed. */
export class FramePreview {
  private readonly memo: Memo;

  constructor(private readonly gpu: Gpu) {
    this.memo = new Memo(() => new Arena(gpu));
  }

  samples(role: string, source: PixelSource, series: Series, frame: number): Promise<Samples> {
    return this.memo.get(`${role} samples`, [source, series.channel, series.position, frame], () =>
      source.read(series, frame, 1),
    );
  }

  async loaded(
    job: Job,
    role: string,
    grid: Grid,
    source: PixelSource,
    samples: Samples,
    background?: Background,
  ): Promise<Contents> {
    const loader = await this.memo.get(`${role} loader`, [source, grid.margin, background], (arena) =>
      createFrameLoader(arena, grid, source.info.sampleType, background?.map),
    );
    return this.memo.get(role, [loader, samples], async () => {
      await loader.load(job, samples, background && driftsOf(background, samples));
      return { buffer: loader.frames };
    });
  }

  async restored(
    job: Job,
    grid: Grid,
    observed: Contents,
    recipe: Recipe,
  ): Promise<Contents & { milliseconds: number }> {
    const restorer = await this.memo.get(
      `${recipe.method} restorer`,
      [observed.buffer, ...identityOf(recipe)],
      (arena): Restorer => createRestorer(arena, grid, observed.buffer, recipe),
    );
    return this.memo.get(recipe.method, [restorer, observed], async () => {
      // Other work and the compiling of pipelines are kept out of the time.
      await this.gpu.settled();
      const start = performance.now();
      await restorer.run(job);
      await this.gpu.settled();
      return { buffer: restorer.estimate, milliseconds: performance.now() - start };
    });
  }

  /** Hx: what the camera would have seen of an estimate. */
  async reblurred(job: Job, grid: Grid, method: Method, estimate: Contents, psf: Psf): Promise<Contents> {
    const { buffer, dispatches } = await this.memo.get(
      `${method} blur`,
      [estimate.buffer, JSON.stringify(psf)],
      (arena) => {
        const output = arena.storage('reblurred', gridLength(grid));
        return {
          buffer: output,
          dispatches: createBlur(arena, grid, kernelOf(psf)).apply('forward', estimate.buffer, output),
        };
      },
    );
    return this.memo.get(`${method} reblurred`, [buffer, estimate], async () => {
      await job.run(dispatches);
      return { buffer };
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

function identityOf(recipe: Recipe): unknown[] {
  if (recipe.method === 'bd2n2') return [recipe.parameters, recipe.scale];
  return recipe.method === 'drnn' ? [recipe.layers, recipe.scale] : [JSON.stringify(recipe)];
}
