import glareSource from '../../shaders/frames/glare.wgsl?raw';
import type { Kernel } from '../core/psf.ts';
import { centroidOf } from '../core/psf-weights.ts';
import { sum } from '../core/statistics.ts';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createBlur } from '../operators/blur.ts';
import type { ImageLoader } from '../operators/frames.ts';
import { GRID_SOURCES, type Grid, gridLength } from '../operators/grid.ts';
import { createWiener } from './classical/wiener.ts';

/** Beside a sharp edge to white, a linear estimate overshoots by less than this. */
const DAZZLING = 1.3;
/** Smooth enough that noise overshoots nowhere. */
const FIRST_ESTIMATE = { scene: 'image', balance: 0.05 } as const;

/** Run it after each load: see glare.wgsl. `saturation` is in the loader's units of light. */
export function createGlareGuard(
  arena: Arena,
  grid: Grid,
  kernel: Kernel,
  loader: ImageLoader,
  saturation: number,
): (job: Job) => Promise<void> {
  const length = gridLength(grid);
  const blur = createBlur(arena, grid, kernel);
  const first = createWiener(arena, blur, loader, FIRST_ESTIMATE);
  const bindings = {
    grid: blur.gridBuffer,
    glare: arena.uniform('glare', packUniform([], [...spreadOf(kernel), DAZZLING * saturation])),
    estimate: first.estimate,
    marks: arena.storage('marks', length),
    trust: loader.trust,
  };
  const passes = [true, false].map((MARK) =>
    arena.gpu.bind(
      { label: 'glare', sources: [...GRID_SOURCES, glareSource], constants: { MARK } },
      bindings,
      length / 128,
      length * 1000,
    ),
  );
  return async (job) => {
    await first.run(job);
    await job.run([...passes, loader.unpack]);
  };
}

/** The Cholesky factor of the light's covariance, with that of a pixel's own square. */
function spreadOf(kernel: Kernel): number[] {
  const { width, height, values } = kernel;
  const centre = centroidOf(kernel);
  const moment = (powerOfX: number, powerOfY: number): number =>
    sum(
      values.map((value, i) => {
        const [x, y] = [(i % width) - (width >> 1), Math.floor(i / width) - (height >> 1)];
        return Math.abs(value) * (x - centre.x) ** powerOfX * (y - centre.y) ** powerOfY;
      }),
    );
  const across = Math.sqrt(moment(2, 0) + 1 / 12);
  const slant = moment(1, 1) / across;
  return [across, slant, Math.sqrt(moment(0, 2) + 1 / 12 - slant * slant)];
}
