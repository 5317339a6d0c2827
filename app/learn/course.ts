// The lessons' steps as one sequence.
import { changeWork, keyOf, useLearn } from './learn-state.ts';
import { type Knob, type Lesson, type Step, startOf, type Values } from './lesson.ts';
import { LESSONS } from './lessons/index.ts';

export interface Page {
  key: string;
  lesson: Lesson;
  step: Step;
}

export const PAGES: Page[] = LESSONS.flatMap((lesson) =>
  lesson.steps.map((step) => ({ key: keyOf(lesson.id, step.id), lesson, step })),
);

export function pageAt({ place }: Pick<ReturnType<typeof useLearn.getState>, 'place'>): Page {
  return PAGES.find(({ lesson, step }) => lesson.id === place?.lesson && step.id === place.step) ?? PAGES[0];
}

export function goTo(lesson: Lesson, step: Step): void {
  useLearn.setState({ place: { lesson: lesson.id, step: step.id } });
}

export function turnKnob<Value extends Knob['start']>(
  { key, step }: Page,
  name: string,
  change: (value: Value) => Value,
): void {
  changeWork(key, ({ values }) => ({
    values: { ...values, [name]: change((values[name] ?? startOf(step)[name]) as Value) },
  }));
}

/** Reveals the answer. What the student did to the other knobs stays. */
export function predict({ key, step }: Page, prediction: number | 'skipped'): void {
  changeWork(key, ({ values }) => ({ prediction, values: { ...values, ...step.change } as Values }));
}
