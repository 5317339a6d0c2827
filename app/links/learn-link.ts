import * as v from 'valibot';
import { CurveSchema, isLet } from '../../src/core/activation.ts';
import { finite, wholeNumber } from '../../src/core/schemas.ts';
import { PAGES, type Page, pageAt } from '../learn/course.ts';
import { changeWork, FIRST_SEED, keyOf, UNTOUCHED, useLearn, type Work } from '../learn/learn-state.ts';
import { type Knob, nearestStop } from '../learn/lesson.ts';
import { BRIGHTNESS, MOST_SPIKES } from '../learn/spike-edits.ts';
import type { Adapter } from './adapter.ts';
import { between } from './between.ts';
import { SketchSchema } from './sketch-schema.ts';

interface LearnState extends Work {
  lesson: string;
  step: string;
  seed: number;
}

function knobSchema(knob: Knob): v.GenericSchema<unknown, Knob['start']> {
  const pixelIn = (side: number) => ({ x: wholeNumber(0, side - 1), y: wholeNumber(0, side - 1) });
  switch (knob.kind) {
    case 'slider':
      // A lesson may have other stops by now.
      return v.pipe(
        finite,
        v.transform((value) => nearestStop(knob.stops, value)),
      );
    case 'choice':
      return v.picklist(knob.options);
    case 'pixel':
      return v.strictObject(pixelIn(knob.side));
    case 'spikes': {
      const brightness = between(BRIGHTNESS.least, BRIGHTNESS.most);
      return v.pipe(v.array(v.strictObject({ ...pixelIn(knob.side), brightness })), v.maxLength(MOST_SPIKES));
    }
    case 'sketch':
      return v.pipe(
        SketchSchema,
        v.check(({ size }) => size === knob.start.size, 'The pad has another size'),
      );
    case 'curve':
      return v.pipe(
        CurveSchema,
        v.check((curve) => isLet(curve) === isLet(knob.start), 'The curve is of another kind'),
      );
  }
}

function pageSchema({ lesson, step }: Page): v.GenericSchema<unknown, LearnState> {
  const knobs = Object.entries(step.knobs).map(([name, knob]) => [name, v.exactOptional(knobSchema(knob))] as const);
  return v.strictObject({
    lesson: v.literal(lesson.id),
    step: v.literal(step.id),
    seed: wholeNumber(0),
    // A knob that the step no longer has is passed over.
    values: v.object(Object.fromEntries(knobs)) as v.GenericSchema<unknown, Work['values']>,
    prediction: v.nullable(v.union([wholeNumber(0, step.options.length - 1), v.literal('skipped')])),
  });
}

const PlaceSchema = v.object({ lesson: v.string(), step: v.string() });

export const adapter: Adapter<LearnState> = {
  schema: v.lazy((input) => {
    const page = v.is(PlaceSchema, input) && PAGES.find(({ key }) => key === keyOf(input.lesson, input.step));
    return page ? pageSchema(page) : v.never('There is no such step');
  }),
  stores: [useLearn],
  read() {
    const state = useLearn.getState();
    const { key, lesson, step } = pageAt(state);
    return { lesson: lesson.id, step: step.id, seed: state.seed, ...(state.work[key] ?? UNTOUCHED) };
  },
  write({ lesson, step, seed, ...work }) {
    changeWork(keyOf(lesson, step), () => work);
    useLearn.setState({ place: { lesson, step }, seed });
  },
  reset() {
    changeWork(pageAt(useLearn.getState()).key, () => UNTOUCHED);
    useLearn.setState({ seed: FIRST_SEED });
  },
};
