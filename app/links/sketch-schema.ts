import * as v from 'valibot';
import { PSF_RANGES } from '../../src/core/psf-schema.ts';
import { wholeNumber } from '../../src/core/schemas.ts';
import type { Sketch } from '../psf/sketch.ts';
import { between } from './between.ts';

/** A minute or so of drawing. Turning strokes into a PSF takes time in proportion. */
const MOST_POINTS = 4000;

export const SketchSchema: v.GenericSchema<Sketch> = v.pipe(
  v.strictObject({
    size: wholeNumber(5, PSF_RANGES.shake[1]),
    strokes: v.array(v.pipe(v.array(v.strictObject({ x: between(-1, 1), y: between(-1, 1) })), v.nonEmpty())),
  }),
  v.check(({ size }) => size % 2 === 1, 'The size must be odd'),
  v.check(({ strokes }) => strokes.flat().length <= MOST_POINTS, 'The drawing is too long'),
);
