import * as v from 'valibot';
import { MAX_PSF_SIGMA, MAX_PSF_SIZE, MIN_PSF_SIGMA, type Psf } from './psf.ts';
import { airyProblem } from './psf-shapes.ts';
import { finite, positive, wholeNumber } from './schemas.ts';
import { sum } from './statistics.ts';

/** The least and greatest of each, for the schema, the app's controls and the command line's messages. */
export const PSF_RANGES = {
  sigma: [MIN_PSF_SIGMA, MAX_PSF_SIGMA],
  numericalAperture: [0.01, 2],
  wavelengthNm: [100, 20_000],
  /** A disc's diameter, or a motion's length. */
  extent: [1, MAX_PSF_SIZE],
  shake: [3, MAX_PSF_SIZE],
} as const;

const within = ([least, most]: readonly [number, number]): v.GenericSchema<number> =>
  v.pipe(finite, v.minValue(least), v.maxValue(most));

/** What is wrong with a PSF whose numbers are each in range. */
export function psfProblem(psf: Psf): string | undefined {
  if (psf.kind === 'airy') return airyProblem(psf);
  if (psf.kind !== 'measured' || (psf.values.length === psf.width * psf.height && sum(psf.values) > 0))
    return undefined;
  return 'The values must fill the kernel and have a positive sum';
}

export const PsfSchema: v.GenericSchema<Psf> = v.pipe(
  v.variant('kind', [
    v.object({
      kind: v.literal('gaussian'),
      sigma: within(PSF_RANGES.sigma),
      size: v.optional(wholeNumber(1, MAX_PSF_SIZE)),
    }),
    v.object({
      kind: v.literal('airy'),
      numericalAperture: within(PSF_RANGES.numericalAperture),
      wavelengthNm: within(PSF_RANGES.wavelengthNm),
      pixelSizeNm: positive,
    }),
    v.object({ kind: v.literal('defocus'), diameter: within(PSF_RANGES.extent) }),
    v.object({ kind: v.literal('motion'), length: within(PSF_RANGES.extent), angle: finite }),
    v.object({ kind: v.literal('shake'), size: wholeNumber(...PSF_RANGES.shake), seed: wholeNumber(0) }),
    v.object({
      kind: v.literal('measured'),
      width: wholeNumber(1, MAX_PSF_SIZE),
      height: wholeNumber(1, MAX_PSF_SIZE),
      values: v.array(finite),
    }),
  ]),
  v.rawCheck(({ dataset, addIssue }) => {
    const message = dataset.typed && !dataset.issues ? psfProblem(dataset.value) : undefined;
    if (message) addIssue({ message });
  }),
);
