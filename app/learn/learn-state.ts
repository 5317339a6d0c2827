import { create } from 'zustand';
import type { Values } from './lesson.ts';

/** What the student has done in one step. */
export interface Work {
  /** Only the knobs that have moved. */
  values: Values;
  /** The option that they chose, or null until they have. */
  prediction: number | 'skipped' | null;
}

interface Learn {
  /** The ids of a lesson and of one of its steps. Null is the very first. */
  place: { lesson: string; step: string } | null;
  seed: number;
  /** By `keyOf`. */
  work: Record<string, Work | undefined>;
}

export const FIRST_SEED = 1;
export const UNTOUCHED: Work = { values: {}, prediction: null };

export const useLearn = create<Learn>(() => ({ place: null, seed: FIRST_SEED, work: {} }));

export function keyOf(lesson: string, step: string): string {
  return `${lesson}/${step}`;
}

export function changeWork(key: string, change: (work: Work) => Partial<Work>): void {
  useLearn.setState(({ work }) => {
    const old = work[key] ?? UNTOUCHED;
    return { work: { ...work, [key]: { ...old, ...change(old) } } };
  });
}
