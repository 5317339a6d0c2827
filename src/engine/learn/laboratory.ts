import { Arena } from '../../gpu/arena.ts';
import type { OpenAsset } from '../any-psf.ts';
import type { Scheduler } from '../scheduler.ts';
import type { LearnApi } from './api.ts';
import { localize } from './blinking.ts';
import { expose } from './expose.ts';
import { materialsFrom } from './materials.ts';
import { dualPathway, inspect, train } from './networks.ts';
import { activate, type Bench, restore, trace } from './restore.ts';
import { ringSpectrum } from './spectrum.ts';

/** No GPU memory outlasts an experiment, so neither another stack nor another device concerns it. */
export function laboratory(scheduler: Scheduler, asset: OpenAsset): LearnApi {
  const materials = materialsFrom(asset);
  const onBench =
    <Request extends unknown[], Result>(experiment: (bench: Bench, ...request: Request) => Promise<Result>) =>
    (...request: Request): Promise<Result> =>
      scheduler.run('preview', (job) =>
        Arena.during(job.gpu, (arena) => experiment({ job, arena, materials }, ...request)),
      );
  return {
    expose: onBench(({ job }, setup) => expose(job, materials, setup)),
    restore: onBench(restore),
    trace: onBench(trace),
    activate: onBench(activate),
    train: onBench(train),
    dualPathway: onBench(dualPathway),
    inspect: onBench(inspect),
    spectrum: async (plane) => ringSpectrum(plane),
    localize: onBench(({ job }, movie, fit) => localize(job, movie, fit)),
  };
}
