import { useEffect, useMemo, useRef, useState } from 'react';
import { messageOf } from '../../src/core/errors.ts';
import { callEngine } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { latestWins } from '../ui/latest-wins.ts';
import { FIRST_SEED } from './learn-state.ts';
import { evidenceOf, type Figure, figureOf, type Step, type Values } from './lesson.ts';
import { rememberingLab } from './remembering-lab.ts';

const lab = rememberingLab((name, request) =>
  callEngine((engine) => (engine.learn[name] as (...request: unknown[]) => Promise<unknown>)(...request)),
);

export interface Outcome<Result> {
  /** The last there was. */
  result?: Result;
  failure?: string;
  /** A newer request is still unanswered. */
  isBusy: boolean;
}

export function useFigure(step: Step, values: Values, seed: number): Outcome<Figure> {
  return useOutcome(useMemo(() => () => figureOf(lab, step, values, seed), [step, values, seed]));
}

/** The explanation's numbers are those of the question as it was put, whatever the student has changed since. */
export function useExplanation(step: Step): Outcome<string> {
  return useOutcome(useMemo(() => async () => step.explain(...(await evidenceOf(lab, step, FIRST_SEED))), [step]));
}

/** One computation at a time, and then only the latest of those that were asked for meanwhile. */
function useOutcome<Result>(compute: () => Promise<Result>): Outcome<Result> {
  const isRunning = useSession((state) => state.breakdown === null);
  const wanted = useRef(compute);
  const [answer, setAnswer] = useState<Omit<Outcome<Result>, 'isBusy'> & { to?: unknown }>({});
  const [refresh] = useState(() =>
    latestWins(async () => {
      const to = wanted.current;
      try {
        setAnswer({ to, result: await to() });
      } catch (error) {
        setAnswer((old) => ({ to, result: old.result, failure: messageOf(error) }));
      }
    }),
  );
  useEffect(() => {
    wanted.current = compute;
    if (isRunning) refresh();
  }, [compute, isRunning, refresh]);
  return { result: answer.result, failure: answer.failure, isBusy: answer.to !== compute };
}
