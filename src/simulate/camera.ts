import { gaussian, kernelOf, type Psf } from '../core/psf.ts';
import type { Random } from '../core/random.ts';
import type { Noise } from '../core/scene.ts';
import type { Plane } from '../core/stack.ts';
import { sum } from '../core/statistics.ts';

/** A point source. Pixel centres have whole coordinates. */
export interface Emitter {
  x: number;
  y: number;
  brightness: number;
  /** How much wider than the PSF its spot is, as when it is out of focus. Gaussian PSFs only. */
  widening?: number;
}

export function emptyPlane(width: number, height: number): Plane {
  return { width, height, values: new Float32Array(width * height) };
}

/** The truth on the camera's grid: each emitter shared among four pixels, which keeps its sum and its centroid. */
export function addSources(plane: Plane, emitters: Emitter[]): void {
  for (const emitter of emitters) {
    for (const { x, y, brightness } of onPixels(emitter)) addPixel(plane, x, y, brightness);
  }
}

export function addSpots(plane: Plane, emitters: Emitter[], psf: Psf): void {
  if (psf.kind === 'gaussian' && !psf.size) {
    for (const emitter of emitters) addGaussian(plane, emitter, psf.sigma * (emitter.widening ?? 1));
    return;
  }
  const { width, height, values } = kernelOf(psf);
  for (const { x, y, brightness } of emitters.flatMap(onPixels)) {
    for (let i = 0; i < values.length; i++) {
      addPixel(
        plane,
        x + (i % width) - (width >> 1),
        y + Math.floor(i / width) - (height >> 1),
        brightness * values[i],
      );
    }
  }
}

/** Shot noise on what the plane holds, then Gaussian noise. */
export function addNoise({ values }: Plane, { sigma, gain }: Noise, random: Random): void {
  for (let i = 0; i < values.length; i++) {
    const counted = gain > 0 && values[i] > 0 ? gain * random.poisson(values[i] / gain) : values[i];
    values[i] = counted + sigma * random.normal();
  }
}

function onPixels({ x, y, brightness }: Emitter): Emitter[] {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return [0, 1, 2, 3]
    .map((corner) => ({ x: left + (corner & 1), y: top + (corner >> 1) }))
    .map((pixel) => ({ ...pixel, brightness: brightness * (1 - Math.abs(pixel.x - x)) * (1 - Math.abs(pixel.y - y)) }))
    .filter((share) => share.brightness !== 0);
}

function addPixel({ width, height, values }: Plane, x: number, y: number, value: number): void {
  if (x >= 0 && x < width && y >= 0 && y < height) values[y * width + x] += value;
}

function addGaussian(plane: Plane, { x, y, brightness }: Emitter, sigma: number): void {
  const reach = Math.ceil(4 * sigma);
  const profile = (centre: number): number[] => {
    const line = Array.from({ length: 2 * reach + 1 }, (_, i) =>
      gaussian(Math.round(centre) - reach + i - centre, sigma),
    );
    const total = sum(line);
    return line.map((value) => value / total);
  };
  const [across, down] = [profile(x), profile(y)];
  for (let j = 0; j < down.length; j++) {
    for (let i = 0; i < across.length; i++) {
      addPixel(plane, Math.round(x) - reach + i, Math.round(y) - reach + j, brightness * down[j] * across[i]);
    }
  }
}
