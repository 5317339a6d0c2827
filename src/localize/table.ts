import { allocateLocalizations, type Localizations } from '../core/localizations.ts';
import type { Spot, SpotModel } from './spot-model.ts';

/** Counts are `offset` + `gain` × photons. */
export interface Camera {
  gain: number;
  offset: number;
}

export const UNCERTAINTY = "the joint fit's posterior deviation along one axis";

/**
 * The movie gives only the line of variance against counts. Without the user's figures, all of that variance is taken
 * for the shot noise of photons: an EMCCD then shows half its photons, and read noise shows as background.
 */
export function cameraFor({ noise, level }: SpotModel, given: Partial<Camera>): Camera {
  return {
    gain: given.gain ?? (noise.gain || 1),
    offset: given.offset ?? (noise.gain > 0 ? level - noise.sigma ** 2 / noise.gain : 0),
  };
}

export function tableOf(spots: Spot[], pixelSizeNm: number, { gain, offset }: Camera): Localizations {
  const table = allocateLocalizations(spots.length);
  for (const [row, spot] of spots.entries()) {
    table.frame[row] = spot.frame;
    table.x[row] = (spot.x + 0.5) * pixelSizeNm;
    table.y[row] = (spot.y + 0.5) * pixelSizeNm;
    table.sigma[row] = spot.width * pixelSizeNm;
    table.intensity[row] = spot.brightness / gain;
    table.offset[row] = (spot.background - offset) / gain;
    table.bkgstd[row] = spot.residual / gain;
    table.uncertainty[row] = Math.sqrt(spot.variances.place) * pixelSizeNm;
  }
  return table;
}
