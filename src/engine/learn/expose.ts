import { kernelOf } from '../../core/psf.ts';
import { seededRandom } from '../../core/random.ts';
import type { Plane } from '../../core/stack.ts';
import type { Job } from '../../gpu/job.ts';
import { addNoise, addSources, addSpots, emptyPlane } from '../../simulate/camera.ts';
import { degrade } from '../../simulate/degrade.ts';
import { wholeOf } from '../tiles.ts';
import type { Exposure, Setup, Subject } from './api.ts';
import type { Materials } from './materials.ts';

export const WHITE = 255;

export async function expose(job: Job, materials: Materials, { subject, psf, noise, seed }: Setup): Promise<Exposure> {
  const truth = await truthOf(materials, subject);
  const blurred = emptyPlane(truth.width, truth.height);
  if (subject.kind === 'spikes') addSpots(blurred, subject.spikes, psf);
  else {
    const blur = { kernel: kernelOf(psf), noise: 0, srgbWhite: null, seeds: [0] };
    blurred.values = await degrade(job, truth.values, wholeOf(truth), blur);
  }
  const observed = { ...blurred, values: blurred.values.slice() };
  addNoise(observed, { sigma: noise, gain: 0 }, seededRandom(seed, 20));
  return { truth, blurred, observed };
}

async function truthOf(materials: Materials, subject: Subject): Promise<Plane> {
  if (subject.kind === 'picture') {
    const { border = 0, name } = subject;
    const picture = await materials.picture(name);
    const side = picture.width;
    const isInside = (place: number): boolean => place >= border && place < side - border;
    const values = picture.values.map((value, i) =>
      isInside(i % side) && isInside(Math.floor(i / side)) ? WHITE * value : 0,
    );
    return { ...picture, values };
  }
  const { side } = subject;
  const plane = emptyPlane(side, side);
  if (subject.kind === 'spikes') addSources(plane, subject.spikes);
  else {
    const phaseAt = (i: number): number => (2 * Math.PI * ((i % side) - (side >> 1))) / subject.period;
    plane.values = plane.values.map((_, i) => (WHITE * (1 + Math.cos(phaseAt(i)))) / 2);
  }
  return plane;
}
