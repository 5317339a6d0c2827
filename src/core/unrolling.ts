// What the page and the engine both know of unrolled methods.
import * as v from 'valibot';
import { type Curve, CurveSchema, isLet } from './activation.ts';
import { BAND_GROUPS } from './bands.ts';
import { MAX_LEARNED_LAYERS } from './model.ts';
import { wholeNumber } from './schemas.ts';

export const UNROLLED_METHODS = ['ista', 'fista', 'bd2n2'] as const;
export type UnrolledMethod = (typeof UNROLLED_METHODS)[number];

/** A curve of the user's in place of one activation. */
export interface Edit {
  method: UnrolledMethod;
  /** Counts from 1. */
  layer: number;
  /** One of the scene's `BAND_GROUPS`. */
  group: number;
  curve: Curve;
}

export const EditSchema = v.pipe(
  v.strictObject({
    method: v.picklist(UNROLLED_METHODS),
    layer: wholeNumber(1, MAX_LEARNED_LAYERS),
    group: wholeNumber(0, BAND_GROUPS.image - 1),
    curve: CurveSchema,
  }),
  v.check(({ method, curve }) => isLet(curve) === (method === 'bd2n2'), 'The curve is not of this method’s kind'),
) satisfies v.GenericSchema<unknown, Edit>;
