import * as v from 'valibot';

export const finite = v.pipe(v.number(), v.finite());
export const positive = v.pipe(finite, v.gtValue(0));
export const nonNegative = v.pipe(finite, v.minValue(0));
export const wholeNumber = (least: number, most = 2 ** 31 - 1): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
