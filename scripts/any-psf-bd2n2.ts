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
import { ANY_PSF_BD2N2_PATH, trainAnyPsfBd2n2 } from '../src/methods/unrolled/train-on-pictures.ts';

const NOISE_LEVELS = [0.5, 2, 5, 9].map((level) => level / 255);
const PLAN = { layers: DEFAULT_SETTINGS.layers, steps: 30, seed: 1 };

const random = seededRandom(PLAN.seed);
const shake = (size: number): Psf => ({ kind: 'shake', size, seed: random.integer(1e6) });
const psfs = (): Psf[] => [
  ...[11, 17, 23, 29].map(shake),
  { kind: 'motion', length: random.uniform(5, 25), angle: random.uniform(0, 180) },
  { kind: 'defocus', diameter: random.uniform(4, 15) },
  { kind: 'gaussian', sigma: random.uniform(0.7, 1.5) },
  { kind: 'gaussian', sigma: random.uniform(1.5, 3.5) },
];
const lessons = NOISE_LEVELS.map((noise) => ({ noise, kernels: psfs().map(kernelOf) })).map((lesson) => ({
  ...lesson,
  crops: lesson.kernels.length,
}));

const { pictures } = await readPictures(await openFiles(process.argv.slice(2)));
const origin = `Trained by Resolvent on ${pictures.length} photographs, under 32 shake, motion, defocus and Gaussian PSFs.`;
const gpu = await openGpu();
await Arena.during(gpu, async (arena) => {
  for await (const { step, parameters, loss } of trainAnyPsfBd2n2(new Job(gpu), arena, lessons, pictures, PLAN)) {
    console.log(`Step ${step} of ${PLAN.steps}: loss ${loss.toPrecision(4)}, on ${gpu.adapter.name}`);
    await writeFile(`public/${ANY_PSF_BD2N2_PATH}`, encodeAnyPsfModel({ method: 'bd2n2', parameters, origin }));
  }
});
gpu.dispose();
