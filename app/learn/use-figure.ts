import { useEffect } from 'react';
import { callEngine } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { type Answer, useAnswer } from '../unroll/use-answer.ts';
import { FIRST_SEED } from './learn-state.ts';
import { evidenceOf, type Figure, figureOf, type Step, type Values } from './lesson.ts';
import { rememberingLab } from './remembering-lab.ts';

const lab = rememberingLab((name, request) =>
  callEngine((engine) => (engine.learn[name] as (...request: unknown[]) => Promise<unknown>)(...request)),
);

/** For a component that lives as long as its step. */
export function useFigure(step: Step, values: Values, seed: number): Answer<Figure> {
  const answer = useAnswer(useKey([values, seed]), () => figureOf(lab, step, values, seed));
  const isShown = answer.value !== undefined;
  // What the reveal needs is computed while the student reads. The explanation reports a failure.
  useEffect(() => {
    if (isShown) evidenceOf(lab, step, FIRST_SEED).catch(() => undefined);
  }, [isShown, step]);
  return answer;
}

/** The explanation's numbers are those of the question as it was put, whatever the student has changed since. */
export function useExplanation(step: Step): Answer<string> {
  return useAnswer(useKey([]), async () => step.explain(...(await evidenceOf(lab, step, FIRST_SEED))));
}

/** An engine that has stopped is asked nothing, and is asked again when it restarts. */
function useKey(request: unknown): string | null {
  return useSession((state) => state.breakdown === null) ? JSON.stringify(request) : null;
}
