// DRNN for images, on the validation pictures: the any-PSF model under several kernels, and its Figure 4.
// Any model files that are named are scored too. Needs RESOLVENT_DATA.
import { basename } from 'node:path';
import { openGpu } from '../src/cli/adapter.ts';
import { openAsset } from '../src/cli/assets.ts';
import { openFile } from '../src/cli/files.ts';
import type { DenseLayer, DrnnModel } from '../src/core/model.ts';
import { describePsf, type Psf } from '../src/core/psf.ts';
import { dot, mean, psnr } from '../src/core/statistics.ts';
import { decodeDrnnLayers, readAnyPsfModelFile, readModelFile } from '../src/formats/model-file.ts';
import { readBlob } from '../src/formats/read-blob.ts';
import { decodeSafetensors } from '../src/formats/safetensors.ts';
import { Arena } from '../src/gpu/arena.ts';
import { Job } from '../src/gpu/job.ts';
import { download } from '../src/gpu/transfer.ts';
import { ANY_PSF_DRNN_PATH, adaptDrnn, type ImageTarget, untrainedFor } from '../src/methods/drnn/adapt.ts';
import { createBackpropagation } from '../src/methods/drnn/backpropagation.ts';
import { dictionaryOf } from '../src/methods/drnn/dictionary.ts';
import { modelledTaps } from '../src/methods/drnn/kernel-reach.ts';
import { scaled } from '../src/methods/drnn/matrix.ts';
import { flatten, layoutOf } from '../src/methods/drnn/network.ts';
import { createPicturePool, NO_BLUR } from '../src/methods/drnn/picture-pool.ts';
import { splitSkip } from '../src/methods/drnn/skip.ts';
import { deblurData, PEAK, readKernel, readSplit } from './deblur-protocol.ts';
import { startTable } from './table.ts';

const BLOCKS = 2048;
/** Room for any patch and kernel, so that every row is scored on the same blocks. */
const WINDOW = 103;

const gpu = await openGpu();
const [job, arena] = [new Job(gpu), new Arena(gpu)];
const pictures = (await readSplit('validation')).map((picture) => ({
  ...picture,
  values: scaled(picture.values, 1 / PEAK),
}));
const pool = createPicturePool(arena, pictures, WINDOW);
const trunk = await readAnyPsfModelFile(await openAsset(ANY_PSF_DRNN_PATH));
if (trunk.method !== 'drnn') throw new Error('The shipped trunk is no DRNN.');
const targetOf = (psf: Psf, sigma = 5): ImageTarget => ({ psf, noise: { sigma, gain: 0 }, scale: PEAK });

/** PSNR over single blocks, without the blending that whole images gain from. */
function score({ psf, noise, scale }: ImageTarget, layers: DenseLayer[]): Promise<string> {
  return Arena.during(gpu, async (own) => {
    const layout = layoutOf(layers);
    const batch = createBackpropagation(own, layout, own.filled('parameters', flatten(layers, 1)), BLOCKS);
    const [draws, blur] = [
      { count: BLOCKS, seed: 1 },
      { taps: modelledTaps(psf), noise: noise.sigma / scale },
    ];
    await job.run([
      pool.simulation('training', { ...draws, size: layout.patch, ...blur }, batch.patches),
      pool.simulation('training', { ...draws, size: layout.block, taps: NO_BLUR, noise: 0 }, batch.targets),
      ...batch.forward,
    ]);
    const errors = await download(gpu, batch.targets, batch.targets.size / 4);
    return psnr(dot(errors, errors) / (BLOCKS * layout.block ** 2), 1).toFixed(2);
  });
}

/** Seconds on the clock, and of this process's processor time. */
async function timed<T>(work: () => Promise<T>): Promise<[T, string]> {
  const [began, usage] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(usage);
  return [result, `${((performance.now() - began) / 1e3).toFixed(1)} (${((user + system) / 1e6).toFixed(1)})`];
}

async function resemblance(model: DrnnModel): Promise<string[]> {
  const [{ patterns, blurredAtoms }, seconds] = await timed(() => dictionaryOf(job, model));
  const cosines = patterns.map(({ values: a }, i) => {
    const b = blurredAtoms[i].values;
    return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  });
  return [mean(cosines).toFixed(2), Math.min(...cosines).toFixed(2), seconds];
}

console.log(`${gpu.adapter.name}\n`);
const [kernel1, kernel2, levin4] = await Promise.all(['paper_kernel1', 'paper_kernel2', 'levin4'].map(readKernel));
const files = process.argv.slice(2);
if (files.length > 0) {
  const row = startTable('Model', 'PSF', 'Any-PSF model, dB', 'This model, dB');
  for (const path of files) {
    const model = await readModelFile(await openFile(path));
    if (model.method !== 'drnn') throw new Error(`${path} is no DRNN.`);
    const untuned = await adaptDrnn(job, trunk, model);
    row(basename(path), describePsf(model.psf), await score(model, untuned.layers), await score(model, model.layers));
  }
} else {
  const cases: [string, ImageTarget, number?][] = [
    ['Kernel 1', targetOf(kernel1)],
    ['Kernel 1', targetOf(kernel1, 0.1)],
    ['Kernel 1', targetOf(kernel1, 40)],
    ['Kernel 2', targetOf(kernel2)],
    ['Kernel 2', targetOf(kernel2), 41],
    ['levin4', targetOf(levin4), 37],
    ['levin4', targetOf(levin4)],
    ['Gaussian, σ 4', targetOf({ kind: 'gaussian', sigma: 4 })],
    [
      'Airy, NA 1.4, 520 nm, 30 nm',
      targetOf({ kind: 'airy', numericalAperture: 1.4, wavelengthNm: 520, pixelSizeNm: 30 }),
    ],
    ['None', targetOf({ kind: 'measured', width: 1, height: 1, values: [1] }, 1)],
  ];
  const row = startTable('PSF', 'Noise', 'Patch', 'Linear stage, dB', 'With the trunk, dB', 'Seconds (processor)');
  for (const [name, target, patch] of cases) {
    const [{ layers }, seconds] = await timed(() => adaptDrnn(job, trunk, target, { patch }));
    const { skip } = splitSkip(layers);
    if (!skip) throw new Error('The adapted model has no linear stage.');
    const none = new Float32Array(skip.rows);
    const linear = [{ inputs: skip.columns, outputs: skip.rows, weight: skip.values, bias: none, t: none }];
    row(
      name,
      target.noise.sigma,
      Math.sqrt(skip.columns),
      await score(target, linear),
      await score(target, layers),
      seconds,
    );
  }

  console.log();
  const figure = startTable('Figure 4, kernel 1', 'Mean correlation', 'Least', 'Seconds (processor)');
  figure('Any-PSF model', ...(await resemblance(await adaptDrnn(job, trunk, targetOf(kernel1)))));
  const file = await openFile(deblurData('../../reference/drnn-paper-kernel1.safetensors'));
  const reference = decodeDrnnLayers(decodeSafetensors(await readBlob(file, 0, file.size)).tensors);
  figure('Reference network', ...(await resemblance(untrainedFor(targetOf(kernel1), reference))));
}
arena.dispose();
gpu.dispose();
