// The DRNN paper's protocol, on the data that RESOLVENT_DATA names.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { openFile } from '../src/cli/files.ts';
import { kernelOf, measuredPsf, type Psf } from '../src/core/psf.ts';
import { seededRandom } from '../src/core/random.ts';
import { DEFAULT_SETTINGS } from '../src/core/settings.ts';
import type { Plane } from '../src/core/stack.ts';
import { mean, psnr } from '../src/core/statistics.ts';
import { openStack } from '../src/formats/open-stack.ts';
import { readPsfFile } from '../src/formats/psf-file.ts';
import { addNoise } from '../src/simulate/camera.ts';

export const PEAK = 255;

export function deblurData(...path: string[]): string {
  if (!process.env.RESOLVENT_DATA) throw new Error('Set RESOLVENT_DATA to the folder that holds deblur/.');
  return join(process.env.RESOLVENT_DATA, 'deblur', ...path);
}

export async function readKernel(name: string): Promise<Psf> {
  return measuredPsf(await readPsfFile(await openFile(deblurData('kernels', `${name}.csv`))), name);
}

export async function readSplit(split: 'test' | 'validation'): Promise<(Plane & { name: string })[]> {
  const [folder, prefix] = split === 'test' ? ['test8', ''] : ['train', 'val_'];
  const names = (await readdir(deblurData(folder))).filter((name) => name.startsWith(prefix)).sort();
  return Promise.all(
    names.map(async (name) => {
      const source = await openStack([await openFile(deblurData(folder, name))]);
      return { ...source.info, values: new Float32Array(await source.read(DEFAULT_SETTINGS, 0, 1)) };
    }),
  );
}

/** True convolution with a border that mirrors and repeats the edge pixel, on the CPU. Nothing is clipped or rounded. */
export function degraded({ width, height, values }: Plane, psf: Psf, sigma: number, seed: number): Plane {
  const kernel = kernelOf(psf);
  const mirrored = (place: number, length: number): number =>
    Math.min(Math.max(place, -1 - place), 2 * length - 1 - place);
  const sums = new Float64Array(values.length);
  for (const [i, weight] of kernel.values.entries()) {
    if (weight === 0) continue;
    const [dx, dy] = [(i % kernel.width) - (kernel.width >> 1), Math.floor(i / kernel.width) - (kernel.height >> 1)];
    const columns = Int32Array.from({ length: width }, (_, x) => mirrored(x - dx, width));
    for (let y = 0; y < height; y++) {
      const row = mirrored(y - dy, height) * width;
      for (let x = 0; x < width; x++) sums[y * width + x] += weight * values[row + columns[x]];
    }
  }
  const blurred = { width, height, values: Float32Array.from(sums) };
  addNoise(blurred, { sigma, gain: 0 }, seededRandom(seed));
  return blurred;
}

export function score(restored: Float32Array, truth: Plane): number {
  return psnr(mean(Float64Array.from(restored, (value, i) => (value - truth.values[i]) ** 2)), PEAK);
}
