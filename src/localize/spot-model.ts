import type { Noise } from '../core/scene.ts';

export interface LogNormal {
  /** Of the logarithm. */
  mean: number;
  deviation: number;
}

/** All that the fit believes of a movie before it sees a frame, in camera pixels and the units of the data. */
export interface SpotModel {
  noise: Noise;
  /** The value at which `noise.sigma` holds. */
  level: number;
  width: LogNormal;
  /** A narrow part for molecules that are lit throughout a frame, and a broad one for the rest. */
  brightness: [LogNormal & { share: number }, LogNormal & { share: number }];
  /** Emitters to a pixel, around a typical one. */
  density: number;
}

/** The part that most spots belong to. */
export function usualBrightness({ brightness: [narrow, broad] }: SpotModel): LogNormal {
  return narrow.share >= broad.share ? narrow : broad;
}

/** One fitted emitter. Pixel centres are whole numbers. */
export interface Spot {
  /** Within its batch. */
  frame: number;
  x: number;
  y: number;
  brightness: number;
  width: number;
  /** Of the logarithms of brightness and width, and of the place along one axis. */
  variances: { brightness: number; width: number; place: number };
  background: number;
  /** The deviation of the residuals around it. */
  residual: number;
}
