import { create } from 'zustand';
import type { Point } from '../../src/core/view.ts';

/** What is being pointed at: a term of the equation, and a pixel in the pictures that are `side` wide. */
export const useHighlight = create<{ term: string | null; pixel: (Point & { side: number }) | null }>(() => ({
  term: null,
  pixel: null,
}));
