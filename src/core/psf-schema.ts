import * as v from 'valibot';
import { MAX_PSF_SIGMA, MAX_PSF_SIZE, MIN_PSF_SIGMA, type Psf } from './psf.ts';
import { finite, wholeNumber } from './schemas.ts';
import { sum } from './statistics.ts';

export const PsfSchema: v.GenericSchema<Psf> = v.pipe(
  v.variant('kind', [
    v.object({
      kind: v.literal('gaussian'),
      sigma: v.pipe(finite, v.minValue(MIN_PSF_SIGMA), v.maxValue(MAX_PSF_SIGMA)),
      size: v.optional(wholeNumber(1, MAX_PSF_SIZE)),
    }),
    v.object({
      kind: v.literal('measured'),
      width: wholeNumber(1, MAX_PSF_SIZE),
      height: wholeNumber(1, MAX_PSF_SIZE),
      values: v.array(finite),
    }),
  ]),
  v.check(
    (psf) => psf.kind === 'gaussian' || (psf.values.length === psf.width * psf.height && sum(psf.values) > 0),
    'The values must fill the kernel and have a positive sum',
  ),
);
