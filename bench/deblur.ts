// The DRNN paper's table, through the engine with default settings. Nothing but the PSF is given.
import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { openGpu } from '../src/cli/adapter.ts';
import { openFile } from '../src/cli/files.ts';
import type { Psf } from '../src/core/psf.ts';
import { METHOD_NAMES, type Method } from '../src/core/settings.ts';
import type { Plane } from '../src/core/stack.ts';
import { mean } from '../src/core/statistics.ts';
import { fittedTo, samePsf } from '../src/engine/model-fit.ts';
import { decodeDrnnLayers, readModelFile } from '../src/formats/model-file.ts';
import { decodeSafetensors } from '../src/formats/safetensors.ts';
import { Arena } from '../src/gpu/arena.ts';
import { Job } from '../src/gpu/job.ts';
import { adaptDrnn } from '../src/methods/drnn/adapt.ts';
import { createPatchRestorer } from '../src/methods/drnn/restorer.ts';
import { createFrameReader } from '../src/operators/frames.ts';
import { toGrid } from '../src/operators/grid.ts';
import { deblurData, degraded, PEAK, readKernel, readSplit, score } from './deblur-protocol.ts';
import { defaultRecipe, imageProblem, restoredPicture } from './pictures.ts';
import { startTable } from './table.ts';

const NOISE = 5;
const METHODS: Method[] = ['richardson-lucy', 'wiener', 'fista', 'bd2n2', 'drnn'];
/** Means for kernels 1 and 2, from the paper's Table 1. */
const PAPER = {
  'Krishnan and Fergus': [27.82, 27.16],
  Cho: [28.15, 27.59],
  EPLL: [28.42, 27.58],
  Schmidt: [28.1, 27.48],
  DRNN: [29.06, 28.12],
};

const { values: options, positionals: chosen } = parseArgs({
  options: {
    validation: { type: 'boolean' },
    kernel: { type: 'string', multiple: true, default: ['paper_kernel1', 'paper_kernel2'] },
    picture: { type: 'string', multiple: true },
    model: { type: 'string', multiple: true, default: [] },
  },
  allowPositionals: true,
});
const gpu = await openGpu({ defaultLimits: true });
const job = new Job(gpu);
const split = await readSplit(options.validation ? 'validation' : 'test');
const pictures = split.filter(({ name }) => options.picture?.includes(name) ?? true);
const cases = await Promise.all(
  options.kernel.map(async (name, k) => {
    const psf = await readKernel(name);
    return { name, psf, blurred: pictures.map((picture, i) => degraded(picture, psf, NOISE, 100 * k + i)) };
  }),
);

console.log(`Mean PSNR in dB over ${pictures.length} pictures, on ${gpu.adapter.name}\n`);
const row = startTable('Method', ...options.kernel);

type Restore = (blurred: Plane) => Promise<Float32Array>;

/** `restorerFor` gives undefined for a PSF that the row does not cover. */
async function report(name: string, restorerFor: (psf: Psf) => Promise<Restore | undefined>): Promise<void> {
  const cells: string[] = [];
  for (const { psf, blurred } of cases) {
    const restore = await restorerFor(psf);
    const scores: number[] = [];
    if (restore) for (const [i, picture] of pictures.entries()) scores.push(score(await restore(blurred[i]), picture));
    cells.push(restore ? mean(scores).toFixed(2) : '');
  }
  row(name, ...cells);
}

/** As the reference's scores were taken: the true noise, values over 255, and a mirrored border. */
function mirrored(layers: ReturnType<typeof decodeDrnnLayers>): Restore {
  return (blurred) =>
    Arena.during(gpu, async (arena) => {
      const grid = { ...blurred, margin: 0, frames: 1 };
      const observed = arena.filled('observed', toGrid(grid, blurred.values));
      const restorer = createPatchRestorer(arena, grid, observed, { layers, scale: PEAK });
      await restorer.run(job);
      return createFrameReader(arena, grid, restorer.estimate)(1);
    });
}

async function referenceLayers(name: string): Promise<ReturnType<typeof decodeDrnnLayers>> {
  return decodeDrnnLayers(
    decodeSafetensors(await readFile(deblurData('../../reference', `${name}.safetensors`))).tensors,
  );
}

const wanted = (name: string): boolean => chosen.length === 0 || chosen.includes(name);

await report(
  'Blurred',
  async () =>
    async ({ values }) =>
      values,
);
for (const method of METHODS.filter(wanted)) {
  await report(METHOD_NAMES[method], async (psf) => async (blurred) => {
    const problem = await imageProblem(blurred, { psf });
    return restoredPicture(job, { problem, recipe: await defaultRecipe(job, method, problem) });
  });
}
for (const path of options.model) {
  const model = await readModelFile(await openFile(path));
  await report(path, async (psf) => {
    if (!samePsf(psf, model.psf)) return undefined;
    return async (blurred) => {
      const problem = await imageProblem(blurred, { psf });
      return restoredPicture(job, { problem, recipe: fittedTo(model, problem).model });
    };
  });
}
if (wanted('reference')) {
  const first = await readKernel('paper_kernel1');
  await report('Reference weights for kernel 1, mirrored border', async (psf) =>
    samePsf(psf, first) ? mirrored(await referenceLayers('drnn-paper-kernel1')) : undefined,
  );
  await report('Reference any-PSF trunk, mirrored border', async (psf) => {
    const trunk = { method: 'drnn', origin: '', layers: await referenceLayers('drnn-any-psf') } as const;
    return mirrored((await adaptDrnn(job, trunk, { psf, noise: { sigma: NOISE, gain: 0 }, scale: PEAK })).layers);
  });
}
if (!options.validation && !options.picture) {
  for (const [name, means] of Object.entries(PAPER))
    row(
      `The paper: ${name}`,
      ...options.kernel.map((kernel) => means[['paper_kernel1', 'paper_kernel2'].indexOf(kernel)]?.toFixed(2) ?? ''),
    );
}
gpu.dispose();
