// Trains the BD²N² that ships for images: node scripts/run.js scripts/any-psf-bd2n2.ts PICTURES...
import { writeFile } from 'node:fs/promises';
import { openGpu } from '../src/cli/adapter.ts';
import { openFiles } from '../src/cli/files.ts';
import { kernelOf, type Psf } from '../src/core/psf.ts';
import { seededRandom } from '../src/core/random.ts';
import { DEFAULT_SETTINGS } from '../src/core/settings.ts';
import { readPictures } from '../src/engine/pictures.ts';
import { encodeAnyPsfModel } from '../src/formats/model-file.ts';
import { Arena } from '../src/gpu/arena.ts';
import { Job } from '../src/gpu/job.ts';
import {
  ANY_PSF_BD2N2_PATH,
  trainAnyPsfBd2n2,
  untrainedParameters,
} from '../src/methods/unrolled/train-on-pictures.ts';

const { pictures } = await readPictures(await openFiles(process.argv.slice(2)));
const gpu = await openGpu();

/** `levels` are deviations of the noise in 8-bit grey levels. Each gets eight PSFs of its own. */
function trained(
  start: Float32Array,
  levels: number[],
  plan: { steps: number; seed: number; leastDamping: number },
): Promise<Float32Array> {
  const random = seededRandom(plan.seed);
  const shake = (size: number): Psf => ({ kind: 'shake', size, seed: random.integer(1e6) });
  const lessons = levels.map((level) => {
    const psfs: Psf[] = [
      ...[11, 17, 23, 29].map(shake),
      { kind: 'motion', length: random.uniform(5, 25), angle: random.uniform(0, 180) },
      { kind: 'defocus', diameter: random.uniform(4, 15) },
      { kind: 'gaussian', sigma: random.uniform(0.7, 1.5) },
      { kind: 'gaussian', sigma: random.uniform(1.5, 3.5) },
    ];
    return { noise: level / 255, kernels: psfs.map(kernelOf), crops: psfs.length };
  });
  return Arena.during(gpu, async (arena) => {
    let latest = start;
    for await (const { step, parameters, loss } of trainAnyPsfBd2n2(
      new Job(gpu),
      arena,
      lessons,
      pictures,
      start,
      plan,
    )) {
      console.log(`Step ${step} of ${plan.steps}: loss ${loss.toPrecision(4)}, on ${gpu.adapter.name}`);
      latest = parameters;
    }
    return latest;
  });
}

const parameters = await trained(untrainedParameters(DEFAULT_SETTINGS.layers), [0.5, 2, 5, 9], {
  steps: 30,
  seed: 1,
  leastDamping: 0.02,
});
const noisy = await trained(parameters, [4, 7], { steps: 18, seed: 2, leastDamping: 0.01 });
const origin = `Trained by Resolvent on ${pictures.length} photographs, under 48 shake, motion, defocus and Gaussian PSFs.`;
await writeFile(`public/${ANY_PSF_BD2N2_PATH}`, encodeAnyPsfModel({ method: 'bd2n2', parameters, noisy, origin }));
gpu.dispose();
