// Subjects, cameras and knobs that several lessons share.
import type { Psf } from '../../../src/core/psf.ts';
import type { Setup, Spike } from '../../../src/engine/learn/api.ts';
import { psfOfSketch, type Sketch } from '../../psf/sketch.ts';
import type { Knob } from '../lesson.ts';

export const SIDE = 32;
/** It crosses three of the usual spikes, two of them close. */
export const ROW = 16;

export function spikesAt(...places: [x: number, y: number, brightness: number][]): Spike[] {
  return places.map(([x, y, brightness]) => ({ x, y, brightness }));
}

export const SPIKES = spikesAt(
  [6, 6, 200],
  [16, 8, 140],
  [25, 5, 230],
  [7, ROW, 120],
  [15, ROW, 220],
  [19, ROW, 170],
  [26, 20, 110],
  [6, 26, 180],
  [14, 25, 250],
  [23, 27, 150],
);

export function spikesKnob(start = SPIKES): Knob & { kind: 'spikes' } {
  return { kind: 'spikes', label: 'Spikes', start, side: SIDE };
}

/** With one `size` for a whole slider, one shader serves every σ. */
export function gaussian(sigma: number, size?: number): Psf {
  return { kind: 'gaussian', sigma, size };
}

export function spikesSetup(spikes: Spike[], psf: Psf, noise: number, seed: number): Setup {
  return { subject: { kind: 'spikes', side: SIDE, spikes }, psf, noise, seed };
}

/** The camera of the BD²N² paper's experiment, for which the shipped networks for spikes were trained. */
export const PAPER = { psf: gaussian(1, 3), noise: 5 };

export function paperSetup(spikes: Spike[], seed: number, noise = PAPER.noise): Setup {
  return spikesSetup(spikes, PAPER.psf, noise, seed);
}

export const HOOK: Sketch = {
  size: 13,
  strokes: [
    [
      { x: -0.8, y: 0.6 },
      { x: 0.6, y: 0.6 },
      { x: 0.6, y: -0.4 },
    ],
  ],
};

/** A blank pad does not blur. */
export function drawnPsf(sketch: Sketch): Psf {
  return psfOfSketch(sketch) ?? gaussian(1, 1);
}

/** From `least` to `most`, without the rounding errors of repeated addition. */
export function evenly(least: number, most: number, step = 1): number[] {
  return Array.from({ length: Math.round((most - least) / step) + 1 }, (_, i) => Number((least + i * step).toFixed(6)));
}
