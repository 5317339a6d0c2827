import { BAND_GROUPS } from '../../core/bands.ts';
import type { Raster } from '../../core/raster.ts';
import { dot, meanSquaredDifference, psnr } from '../../core/statistics.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { detailsOf } from '../../methods/unrolled/details.ts';
import { fromGrid, gridLength } from '../../operators/grid.ts';
import { createResidual } from '../../operators/residual.ts';
import type { Score } from './api.ts';
import type { Staged, Subject } from './excerpt.ts';

/** Both take estimates on the excerpt's grid. */
export interface Scorer {
  /** y − Hx for each. */
  residuals(job: Job, estimates: Float32Array[]): Promise<Float32Array[]>;
  /** An array is scored once, however often it is asked about. */
  scores(job: Job, estimates: Float32Array[]): Promise<Score[]>;
}

export function psnrOf(estimate: Float32Array, known: Raster | null, { truth }: Subject): number | null {
  if (!known || !truth) return null;
  return psnr(meanSquaredDifference(estimate, known.values), truth.peak);
}

/** `threshold` is what a wavelet detail must exceed to count as active. */
export function createScorer(arena: Arena, staged: Staged, subject: Subject, threshold: number): Scorer {
  const { gpu } = arena;
  const { grid } = staged.blur;
  const { kind, calibration } = subject.problem;
  const residual = createResidual(arena, staged.blur, staged.observation);
  const candidate = arena.storage('candidate', gridLength(grid));
  const known = new WeakMap<Float32Array, Score>();

  const residuals: Scorer['residuals'] = async (job, estimates) => {
    const downloads: Promise<Float32Array>[] = [];
    for (const estimate of estimates) {
      gpu.write(candidate, estimate);
      await job.run(residual.of(candidate));
      downloads.push(download(gpu, residual.buffer, gridLength(grid)));
      // It is awaited with the others, unless the job has failed by then.
      downloads.at(-1)?.catch(() => undefined);
    }
    return Promise.all(downloads);
  };

  const scoreOf = (estimate: Float32Array, misfits: Float32Array): Score => {
    const seen = fromGrid(grid, estimate);
    const penalised =
      kind === 'image'
        ? Array.from({ length: BAND_GROUPS.image }, (_, group) => detailsOf(grid, estimate, group))
        : [estimate];
    const active = kind === 'image' ? shareAbove(penalised, threshold) : shareAbove([seen], 0);
    const squares = dot(misfits, misfits);
    return {
      psnr: psnrOf(seen, staged.truth, subject),
      misfit: Math.sqrt(squares / seen.length) / calibration.scene.noise.sigma,
      objective: squares / 2 + calibration.lambda * absoluteSum(penalised),
      active,
    };
  };

  return {
    residuals,
    async scores(job, estimates) {
      const fresh = estimates.filter((estimate) => !known.has(estimate));
      for (const [i, misfits] of (await residuals(job, fresh)).entries())
        known.set(fresh[i], scoreOf(fresh[i], misfits));
      return estimates.map((estimate) => known.get(estimate) as Score);
    },
  };
}

function absoluteSum(lists: Float32Array[]): number {
  let total = 0;
  for (const values of lists) for (let i = 0; i < values.length; i++) total += Math.abs(values[i]);
  return total;
}

function shareAbove(lists: Float32Array[], threshold: number): number {
  let [above, all] = [0, 0];
  for (const values of lists) {
    for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > threshold) above++;
    all += values.length;
  }
  return above / all;
}
