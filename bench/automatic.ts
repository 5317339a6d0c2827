// How well each method does from nothing but the frames, on simulated movies whose truth is known.
import { parseArgs } from 'node:util';
import { openGpu } from '../src/cli/adapter.ts';
import { psfWidth } from '../src/core/psf.ts';
import { DEFAULT_SETTINGS } from '../src/core/settings.ts';
import { dot, sum } from '../src/core/statistics.ts';
import { Dataset } from '../src/engine/dataset.ts';
import { tunedRecipe } from '../src/engine/problem.ts';
import { restoreStack } from '../src/engine/restore-stack.ts';
import { requestFor, train } from '../src/engine/training.ts';
import { Job } from '../src/gpu/job.ts';
import type { Recipe } from '../src/methods/restorer.ts';
import { type MovieSpec, PAPER_SPIKES, STORM_MOVIE, simulatedSource, simulatePairs } from '../src/simulate/movies.ts';
import { startTable } from './table.ts';

const SCORED_FRAMES = 32;
const MOVIES: Record<string, MovieSpec> = {
  spikes: { ...PAPER_SPIKES, psf: { kind: 'gaussian', sigma: 1 } },
  sparse: { ...STORM_MOVIE, count: 12 },
  medium: STORM_MOVIE,
  dense: { ...STORM_MOVIE, count: 400 },
  narrow: { ...STORM_MOVIE, psf: { kind: 'gaussian', sigma: 0.9 } },
  wide: { ...STORM_MOVIE, count: 40, psf: { kind: 'gaussian', sigma: 2.2 } },
};

const { values: options, positionals } = parseArgs({
  options: { seed: { type: 'string', default: '2' } },
  allowPositionals: true,
});
const gpu = await openGpu();
const job = new Job(gpu);
console.log(`Signal to error in dB (and recovered light over true light), on ${gpu.adapter.name}\n`);
const row = startTable('Movie', 'PSF σ, true', 'estimated', 'FISTA', 'BD²N²', 'DRNN');

for (const name of positionals.length > 0 ? positionals : Object.keys(MOVIES)) {
  const spec = { ...MOVIES[name], seed: Number(options.seed) };
  const problem = await new Dataset(simulatedSource(name, spec, 'observed')).problem(DEFAULT_SETTINGS);
  if (problem.kind !== 'spikes') throw new Error(`${name} was taken for an image.`);
  const { truth } = simulatePairs(spec, 0, SCORED_FRAMES);
  const score = async (recipe: Recipe): Promise<string> => {
    const estimate = new Float32Array(truth.length);
    let filled = 0;
    for await (const batch of restoreStack(job, { problem, recipe }, { first: 0, count: SCORED_FRAMES })) {
      estimate.set(batch, filled);
      filled += batch.length;
    }
    const error = estimate.map((value, i) => value - truth[i]);
    return `${(10 * Math.log10(dot(truth, truth) / dot(error, error))).toFixed(1)} (${(sum(estimate) / sum(truth)).toFixed(2)})`;
  };
  row(
    name,
    psfWidth(spec.psf),
    psfWidth(problem.calibration.scene.psf),
    await score(tunedRecipe('fista', problem)),
    await score(await train(job, requestFor('bd2n2', problem))),
    await score(await train(job, requestFor('drnn', problem))),
  );
}
gpu.dispose();
