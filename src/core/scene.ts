import type { Psf } from './psf.ts';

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

/** Blurred frames without their background, and the sources behind them, each back to back. */
export interface FramePairs {
  width: number;
  height: number;
  frames: number;
  observed: Float32Array;
  truth: Float32Array;
}
