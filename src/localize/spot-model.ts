import type { Noise } from '../core/scene.ts';

export interface LogNormal {
  /** Of the logarithm. */
  mean: number;
  deviation: number;
}

/** About the logarithm of a spot's width over its height, and the same for its two diagonals. */
export type Stretch = [number, number];

/** How a spot departs from a Gaussian, as shares of that Gaussian's peak. An Airy pattern has a kurtosis of −0.05. */
export interface Profile {
  kurtosis: number;
  halo: number[];
}

/** The halo is linear between knots, which lie at these distances in widths of the spot. */
export const HALO = { from: 3, step: 0.5, knots: 14 };

/** Round Gaussians. */
export const IDEAL_SHAPE: Pick<SpotModel, 'stretch' | 'profile'> = {
  stretch: { mean: [0, 0], deviation: 1e-3 },
  profile: { kurtosis: 0, halo: Array(HALO.knots).fill(0) },
};

/** `spread` is the squared distance in widths. The Laguerre polynomial is what no brightness or width can mimic. */
export function coreAt(spread: number, kurtosis: number): number {
  return Math.exp(-spread / 2) * (1 + kurtosis * (1 - 2 * spread + spread ** 2 / 2));
}

/** All that the fit believes of a movie before it sees a frame, in camera pixels and the units of the data. */
export interface SpotModel {
  noise: Noise;
  /** The value at which `noise.sigma` holds. */
  level: number;
  /** The value at which the camera cuts off, if any pixel reached it. */
  saturation: number | null;
  width: LogNormal;
  stretch: { mean: Stretch; deviation: number };
  profile: Profile;
  /** A narrow part for molecules that are lit throughout a frame, and a broad one for the rest. */
  brightness: [LogNormal & { share: number }, LogNormal & { share: number }];
  /** Emitters to a pixel, around a typical one. */
  density: number;
}

/** The part that most spots belong to. */
export function usualBrightness({ brightness: [narrow, broad] }: SpotModel): LogNormal {
  return narrow.share >= broad.share ? narrow : broad;
}

/** What is brighter than this is a bead or a clump, and says nothing about molecules. */
export function beadBrightness(model: SpotModel): number {
  const { mean, deviation } = usualBrightness(model);
  return 8 * Math.exp(mean + Math.min(deviation, 0.5));
}

/** One fitted emitter. Pixel centres are whole numbers. */
export interface Spot {
  /** Within its batch. */
  frame: number;
  x: number;
  y: number;
  brightness: number;
  width: number;
  /** Shared with the spots that it overlaps. */
  stretch: Stretch;
  /** Of the logarithms of brightness and width, and of the place along one axis. */
  variances: { brightness: number; width: number; place: number };
  background: number;
  /** The deviation of the residuals around it. */
  residual: number;
}
