// Sharp pictures on the GPU, and training patches simulated from them there.
import simulateSource from '../../../shaders/drnn/simulate.wgsl?raw';
import hashSource from '../../../shaders/hash.wgsl?raw';
import workgroupSource from '../../../shaders/workgroup.wgsl?raw';
import { InputError } from '../../core/errors.ts';
import { clamp } from '../../core/statistics.ts';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Example } from '../../simulate/picture-crops.ts';
import type { Tap } from './kernel-reach.ts';

/** Patches for training, and patches from pixels that training never sees. */
export const USES = ['training', 'heldOut'] as const;
export type Use = (typeof USES)[number];

/** `count` squares `size` across. Two with one seed and draw have the same centres, turns and brightness. */
export interface Simulation {
  count: number;
  size: number;
  taps: Tap[];
  noise: number;
  seed: number;
  /** Where the pictures have what a camera observed, that is drawn in place of this blur and noise. */
  orObserved?: boolean;
}

export interface PicturePool {
  /** The pictures that are in use, and their pixels. */
  pictures: number;
  pixels: number;
  /** Chooses the patches of the simulations that are run after it. */
  setDraw(index: number): void;
  simulation(use: Use, simulation: Simulation, patches: GPUBuffer): Dispatch;
}

/** Whole lines of a picture. `start` is the place of the first pixel among all of them. */
interface Strip {
  start: number;
  width: number;
  height: number;
}

export const NO_BLUR: Tap[] = [{ x: 0, y: 0, weight: 1 }];
const LINES = 4;
const GAIN_SPREAD: Record<Use, number> = { training: 0.25, heldOut: 0 };
/** With fewer pictures than `fewestPictures`, the foot of each is held out, and no whole one. */
const HELD_OUT = { fewestPictures: 12, share: 1 / 8, mostPictures: 24 };

const shader = {
  label: 'simulate patches',
  sources: [workgroupSource, hashSource, simulateSource],
};

/** `window` is the side of the sharp square that one blurred patch depends on. */
export function createPicturePool(arena: Arena, pictures: Example[], window: number): PicturePool {
  const { gpu } = arena;
  const kept: (Example & Strip)[] = [];
  let pixelCount = 0;
  for (const picture of pictures) {
    const { width, height } = picture;
    if (Math.min(width, height) < window || 4 * (pixelCount + width * height) > gpu.maxBinding) continue;
    kept.push({ ...picture, start: pixelCount });
    pixelCount += width * height;
  }
  const strips = divided(kept, window);
  if (strips.heldOut.length === 0) {
    throw new InputError(
      `The pictures are too small: with this PSF, training needs one at least ${window} pixels wide and ${Math.ceil((2 * window) / (1 - HELD_OUT.share))} high.`,
    );
  }
  const pixels = arena.storage('pictures', pixelCount);
  for (const { values, start } of kept) gpu.write(pixels, values, 4 * start);
  const camera = kept[0].observed && arena.storage('observed pictures', pixelCount);
  for (const { observed, start } of kept) if (camera && observed) gpu.write(camera, observed, 4 * start);
  const [training, heldOut] = USES.map((use) => arena.filled('picture table', tableOf(strips[use], window)));
  const draw = arena.uniform('draw', packUniform([0]));

  return {
    pictures: kept.length,
    pixels: pixelCount,
    setDraw: (index) => gpu.write(draw, packUniform([index])),
    simulation: (use, { count, size, seed, orObserved, ...blur }, patches) => {
      const observed = orObserved ? camera : undefined;
      const { taps, noise } = observed ? { taps: NO_BLUR, noise: 0 } : blur;
      const simulation = arena.uniform(
        'simulation',
        packUniform(
          [count, size, window, seed, strips[use].length, taps.length],
          [noise, camera ? 0 : GAIN_SPREAD[use]],
        ),
      );
      const tapWords = Int32Array.from(
        taps.flatMap(({ x, y, weight }) => [...packUniform([x, y], [weight])].slice(0, 3)),
      );
      return gpu.bind(
        { ...shader, constants: { LINES, TURNED: !camera } },
        {
          simulation,
          draw,
          pictures: { training, heldOut }[use],
          pixels: observed ?? pixels,
          taps: arena.filled('taps', tapWords),
          patches,
        },
        (count * size * Math.ceil(size / LINES)) / 128,
        count * size * size * (5 * taps.length + 100),
      );
    },
  };
}

function divided(pictures: Strip[], window: number): Record<Use, Strip[]> {
  if (pictures.length >= HELD_OUT.fewestPictures) {
    const every = Math.floor(pictures.length / clamp(HELD_OUT.share * pictures.length, 2, HELD_OUT.mostPictures));
    const isHeldOut = (_: Strip, i: number): boolean => i % every === every - 1;
    return { training: pictures.filter((picture, i) => !isHeldOut(picture, i)), heldOut: pictures.filter(isHeldOut) };
  }
  const strips: Record<Use, Strip[]> = { training: [], heldOut: [] };
  for (const { start, width, height } of pictures) {
    const foot = window + Math.floor(HELD_OUT.share * height);
    const head = height - foot >= window ? height - foot : height;
    strips.training.push({ start, width, height: head });
    if (head < height) strips.heldOut.push({ start: start + head * width, width, height: foot });
  }
  return strips;
}

function tableOf(strips: Strip[], window: number): Uint32Array {
  let before = 0;
  return Uint32Array.from(
    strips.flatMap(({ start, width, height }) => {
      const places = (width - window + 1) * (height - window + 1);
      before += places;
      return [start, width, places, before - places];
    }),
  );
}
