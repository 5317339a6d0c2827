import type { AnyPsfModel, LearnedMethod, Model } from '../../core/model.ts';
import type { Plane } from '../../core/stack.ts';
import { readModelFile } from '../../formats/model-file.ts';
import { emptyPlane } from '../../simulate/camera.ts';
import { type OpenAsset, readShippedModel } from '../any-psf.ts';
import { readPictures } from '../pictures.ts';
import { sampleModelPath } from '../samples.ts';

/** The shipped files that lessons use, each read once. */
export interface Materials {
  /** From 0 to 1. */
  picture(name: keyof typeof CUTTINGS): Promise<Plane>;
  spikesNetwork<Method extends LearnedMethod>(method: Method): Promise<Model & { method: Method }>;
  imagesNetwork(): Promise<AnyPsfModel & { method: 'bd2n2' }>;
}

const PICTURE_SIDE = 96;
const CUTTINGS = {
  photographer: { path: 'pictures/camera.png', left: 140, top: 48, binning: 2 },
  cat: { path: 'pictures/chelsea.png', left: 90, top: 8, binning: 3 },
};

export function materialsFrom(asset: OpenAsset): Materials {
  const known = new Map<string, unknown>();
  // A failure is not kept, so that a file which did not arrive is asked for again.
  const once = async <T>(key: string, read: () => Promise<T>): Promise<T> => {
    if (!known.has(key)) known.set(key, await read());
    return known.get(key) as T;
  };
  return {
    picture: (name) =>
      once(name, async () => binned((await readPictures([await asset(CUTTINGS[name].path)])).pictures[0], name)),
    spikesNetwork: <Method extends LearnedMethod>(method: Method) =>
      once(
        method,
        async () => (await readModelFile(await asset(sampleModelPath('spikes', method)))) as Model & { method: Method },
      ),
    imagesNetwork: () =>
      once('images', async () => (await readShippedModel('bd2n2', asset)) as AnyPsfModel & { method: 'bd2n2' }),
  };
}

function binned({ width, values }: Plane, name: keyof typeof CUTTINGS): Plane {
  const { left, top, binning } = CUTTINGS[name];
  const plane = emptyPlane(PICTURE_SIDE, PICTURE_SIDE);
  for (let y = 0; y < PICTURE_SIDE * binning; y++) {
    for (let x = 0; x < PICTURE_SIDE * binning; x++) {
      const pixel = Math.floor(y / binning) * PICTURE_SIDE + Math.floor(x / binning);
      plane.values[pixel] += values[(top + y) * width + left + x] / binning ** 2;
    }
  }
  return plane;
}
