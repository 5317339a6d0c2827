// L-BFGS, Adam and Muon on one small DRNN from one random start, on the bundled pictures. Redraws docs/optimizers.svg.
import { writeFile } from 'node:fs/promises';
import { openGpu } from '../src/cli/adapter.ts';
import { openAsset } from '../src/cli/assets.ts';
import type { DrnnOptimizer } from '../src/core/model.ts';
import { psnr } from '../src/core/statistics.ts';
import { BUNDLED_PICTURES, readPictures } from '../src/engine/pictures.ts';
import { Arena } from '../src/gpu/arena.ts';
import { Job } from '../src/gpu/job.ts';
import { randomDrnn } from '../src/methods/drnn/random-start.ts';
import { tuneDrnn } from '../src/methods/drnn/train-on-pictures.ts';
import { LBFGS_ITERATIONS } from '../src/optimizers/lbfgs.ts';
import { lineCharts } from './line-charts.ts';
import { startTable } from './table.ts';

const TARGET = { psf: { kind: 'shake', size: 7, seed: 1 }, noise: { sigma: 5, gain: 0 }, scale: 255 } as const;
const SHAPE = { patch: 13, block: 5, hidden: [64, 64, 64, 64] };
const BATCH = 1024;
/** Each gets this many gradients of a batch, not counting those of line searches. */
const GRADIENTS = 600;
const RUNS: { optimizer: DrnnOptimizer; name: string; steps: number }[] = [
  { optimizer: 'lbfgs', name: 'L-BFGS', steps: GRADIENTS / (LBFGS_ITERATIONS + 1) },
  { optimizer: 'adam', name: 'Adam', steps: GRADIENTS },
  { optimizer: 'muon', name: 'Muon', steps: GRADIENTS },
];

const gpu = await openGpu();
const job = new Job(gpu);
const { pictures } = await readPictures(await Promise.all(BUNDLED_PICTURES.map(openAsset)));
const start = await randomDrnn(job, TARGET, SHAPE, 1);
console.log(`${gpu.adapter.name}\n`);
const row = startTable('Optimizer', 'Patches seen', 'Seconds', 'Held-out PSNR, dB');
const curves: { name: string; points: { patches: number; seconds: number; decibels: number }[] }[] = [];
for (const { optimizer, name, steps } of RUNS) {
  const points: (typeof curves)[number]['points'] = [];
  await Arena.during(gpu, async (arena) => {
    // The first run compiles the shaders.
    await tuneDrnn(job, arena, start, pictures, { optimizer, steps: 1, batch: BATCH, seed: 1 }).next();
    const began = performance.now();
    for await (const { training } of tuneDrnn(job, arena, start, pictures, {
      optimizer,
      steps,
      batch: BATCH,
      seed: 1,
    })) {
      const [patches, seconds] = [training.steps * BATCH, (performance.now() - began) / 1000];
      const decibels = psnr(training.loss ?? Number.NaN, TARGET.scale);
      points.push({ patches, seconds, decibels });
      row(name, patches, seconds.toFixed(1), decibels.toFixed(2));
    }
  });
  curves.push({ name, points });
}
gpu.dispose();

const chart = (label: string, x: (point: { patches: number; seconds: number }) => number) => ({
  label,
  lines: curves.map(({ name, points }) => ({
    name,
    points: points.map((point) => ({ x: x(point), y: point.decibels })),
  })),
});
await writeFile(
  'docs/optimizers.svg',
  lineCharts('Held-out PSNR, dB', [
    chart('Thousands of patches seen', ({ patches }) => patches / 1000),
    chart('Seconds', ({ seconds }) => seconds),
  ]),
);
