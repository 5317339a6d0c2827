import type { Psf } from './psf.ts';

export const SCENE_KINDS = ['spikes', 'image'] as const;
/** Point sources on a background, or a continuous picture. */
export type SceneKind = (typeof SCENE_KINDS)[number];

/** A pixel `signal` above the background has variance sigma² + gain · signal, all in the units of the data. */
export interface Noise {
  sigma: number;
  gain: number;
}

export interface Sources {
  /** Sources per pixel in the neighbourhood of a typical source. */
  density: number;
  /** The median of a source's summed signal, and the standard deviation of its logarithm. */
  brightness: number;
  spread: number;
  /** Sources sit on pixel centres, as in synthetic spike images, and not anywhere, as molecules do. */
  onGrid: boolean;
}

/** All that is needed to simulate frames like those of a stack. */
export interface Scene {
  psf: Psf;
  noise: Noise;
  sources: Sources;
}

/** What the stored values of a continuous image mean. All are in the units of the data. */
export interface Levels {
  /** The values that stand for 0 and 1 in the pictures that the networks learn from. Neither clips. */
  black: number;
  white: number;
  /** A pixel at this level or above was cut off, and may truly be brighter. Null if none was. */
  saturation: number | null;
  /** Stretches of exactly this value are padding, not picture. Null if there are none. */
  padding: number | null;
}

export interface ImageScene {
  /** It cannot be estimated, so it is null until the user gives one. */
  psf: Psf | null;
  /** At a typical brightness. Its gain is 0. */
  noise: Noise;
  levels: Levels;
}

/** Blurred frames without their background, and the sources behind them, each back to back. */
export interface FramePairs {
  width: number;
  height: number;
  frames: number;
  observed: Float32Array;
  truth: Float32Array;
}
