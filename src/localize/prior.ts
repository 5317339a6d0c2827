// A spot model as the shaders read it: the `Prior` of emitters.wgsl, in deviations of the noise.
import { packUniform } from '../gpu/arena.ts';
import { beadBrightness, coreAt, HALO, type SpotModel } from './spot-model.ts';

/** The halo's table starts at the spot's centre, and ends with a knot of 0. */
const ZEROS = HALO.from / HALO.step;
export const PRIOR_CONSTANTS = { PROFILE_KNOTS: ZEROS + HALO.knots, PROFILE_STEP: HALO.step };
export const PRIOR_WORDS = 20 + 4 * PRIOR_CONSTANTS.PROFILE_KNOTS;

export function packPrior(model: SpotModel): Int32Array {
  const { noise, level, saturation, width, stretch, profile, brightness, density } = model;
  const table = [...Array(ZEROS).fill(0), ...profile.halo];
  const heights = table.map(
    (value, knot) => Math.abs(value) + Math.abs(coreAt((knot * HALO.step) ** 2, profile.kurtosis)),
  );
  return packUniform(
    [0],
    [
      stretch.deviation,
      ...brightness.map(({ share }) => share),
      ...brightness.map(({ mean }) => mean - Math.log(noise.sigma)),
      ...brightness.map(({ deviation }) => deviation),
      ...[width.mean, width.deviation, density, noise.gain / noise.sigma],
      ...stretch.mean,
      beadBrightness(model) / (2 * Math.PI * Math.exp(2 * width.mean) * noise.sigma),
      // A little below it, against rounding.
      saturation === null ? 1e30 : (saturation - level) / noise.sigma - 0.01,
      ...[profile.kurtosis, 0, 0, 0],
      ...table.flatMap((value, knot) => [value, table[knot + 1] ?? 0, Math.max(...heights.slice(knot)), 0]),
    ],
  );
}
