import { allocateLocalizations, type Localizations } from '../core/localizations.ts';
import type { CameraSettings } from '../core/localize-settings.ts';
import type { Spot, SpotModel } from './spot-model.ts';

/** Counts are `offset` + `gain` × photons. */
export interface Camera {
  gain: number;
  offset: number;
}

export const UNCERTAINTY =
  "the deviation along one axis from the fit's Fisher information: Mortensen's for a lone spot, and more where spots overlap";

/** Electron multiplication doubles the variance of shot noise. */
const EXCESS_OF_EMCCD = 2;

/**
 * The movie gives only the line of variance against counts: read noise² + excess × gain × (counts − offset). The rest
 * comes from the user, or is assumed, and `doubt` then says what that does to the photon counts.
 */
export function cameraFor(
  { noise, level }: SpotModel,
  { gain, offset, emccd, dark }: Partial<CameraSettings>,
): Camera & { origins: Record<keyof Camera, string>; doubt: string | null } {
  const slope = noise.gain;
  const kind = emccd ? 'an EMCCD' : 'a camera without electron multiplication';
  const gainIsKnown = Boolean(gain || (slope > 0 && typeof emccd === 'boolean'));
  const knownOffset = offset ?? dark?.offset;
  const doubts = [
    gainIsKnown ? '' : slope > 0 ? 'an EMCCD shows half its photons' : 'a count is taken for a photon',
    knownOffset === undefined ? 'read noise shows as background light' : '',
  ].filter(Boolean);
  return {
    gain: gain ?? (slope / (emccd ? EXCESS_OF_EMCCD : 1) || 1),
    offset: knownOffset ?? (slope > 0 ? level - noise.sigma ** 2 / slope : 0),
    origins: {
      gain: gain ? 'given' : slope > 0 ? `${gainIsKnown ? 'from' : 'assumed:'} the slope, for ${kind}` : 'assumed',
      offset:
        typeof offset === 'number'
          ? 'given'
          : dark
            ? `measured in ${dark.name}, with a read noise of ${dark.readNoise}`
            : 'assumed: all noise is taken for shot noise',
    },
    doubt:
      doubts.length > 0
        ? `Photon counts rest on an assumption: ${doubts.join(', and ')}. Positions and their uncertainties do not.`
        : null,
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
