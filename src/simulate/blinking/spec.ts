import type { Field } from '../../core/localizations.ts';

export interface CameraSpec {
  /** `ideal` has shot and read noise alone. */
  kind: 'emccd' | 'scmos' | 'ideal';
  /** Counts in the dark. */
  offset: number;
  /** Counts to a photon. */
  gain: number;
  /** A deviation, in counts. In an sCMOS camera it is the median over pixels. */
  readNoise: number;
  /** The share of pixels that glow. */
  hotPixels: number;
}

export interface BlinkingSpec extends Field {
  structure: 'filaments' | 'uniform';
  /** Molecules lit in a frame, on average, if only for a part of it. */
  count: number;
  /** The mean length of a blink, in frames. With 0, each blink fills exactly one frame. */
  litFrames: number;
  /** How often a molecule blinks, on average. */
  blinks: number;
  spot: 'airy' | 'gaussian';
  /** The median width. For an Airy spot it is that of the Gaussian that resembles it. */
  sigmaNm: number;
  /** The deviation of the width's logarithm, between molecules. */
  widthSpread: number;
  /** The logarithm of a spot's width over its height. A cylindrical lens makes it vary with depth. */
  astigmatism: { mean: number; spread: number };
  /** The median number from a molecule that is lit for a whole frame. */
  photons: number;
  /** The deviation of the brightness's logarithm, between blinks. */
  brightnessSpread: number;
  /** The mean background of the first frame, in photons to a pixel. */
  haze: number;
  /** The share of the haze that lies in clouds, from 0 to 1. */
  unevenness: number;
  /** The share of the haze that is gone by the last frame. */
  bleaching: number;
  camera: CameraSpec;
  /** The farthest that the sample gets from where it started. */
  driftNm: number;
  seed: number;
}

export const CAMERAS: Record<CameraSpec['kind'], CameraSpec> = {
  emccd: { kind: 'emccd', offset: 200, gain: 8, readNoise: 12, hotPixels: 0.0005 },
  scmos: { kind: 'scmos', offset: 100, gain: 2.2, readNoise: 3.5, hotPixels: 0.001 },
  ideal: { kind: 'ideal', offset: 100, gain: 1, readNoise: 2, hotPixels: 0 },
};

const DENSE: BlinkingSpec = {
  width: 64,
  height: 64,
  frames: 500,
  pixelSizeNm: 100,
  structure: 'filaments',
  count: 80,
  litFrames: 2,
  blinks: 3,
  spot: 'airy',
  sigmaNm: 120,
  widthSpread: 0.1,
  astigmatism: { mean: 0, spread: 0 },
  photons: 3000,
  brightnessSpread: 0.4,
  haze: 60,
  unevenness: 0.5,
  bleaching: 0.4,
  camera: CAMERAS.emccd,
  driftNm: 0,
  seed: 1,
};

export const BLINKING_PRESETS = {
  dense: DENSE,
  sparse: { ...DENSE, count: 10 },
  scmos: { ...DENSE, count: 40, photons: 1500, haze: 35, camera: CAMERAS.scmos },
  /** What a fit assumes, and no more. */
  gentle: {
    ...DENSE,
    structure: 'uniform',
    count: 10,
    litFrames: 0,
    spot: 'gaussian',
    widthSpread: 0,
    brightnessSpread: 0,
    unevenness: 0,
    bleaching: 0,
    camera: CAMERAS.ideal,
  },
  /** A 3D movie, which the 2D methods must say that they cannot fit. */
  astigmatic: { ...DENSE, count: 10, sigmaNm: 150, astigmatism: { mean: 0, spread: 0.5 } },
  empty: { ...DENSE, count: 0 },
  /** The size of the BD²N² paper's movie. */
  paper: { ...DENSE, width: 129, height: 129, frames: 9994, count: 100 },
} satisfies Record<string, BlinkingSpec>;

/** Each part of the simulation draws from its own stream, so that a change to one leaves the others as they were. */
export const Stream = { filaments: 10, molecule: 11, blinks: 12, haze: 13, sensor: 14, noise: 15, drift: 16 } as const;
