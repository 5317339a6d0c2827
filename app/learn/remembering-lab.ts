import type { LearnApi } from '../../src/engine/learn/api.ts';

/** Of each kind of experiment. A trace or a movie is megabytes, and the rest kilobytes. */
const MOST_KEPT: Record<keyof LearnApi, number> = {
  expose: 16,
  restore: 96,
  trace: 6,
  activate: 64,
  train: 2,
  dualPathway: 16,
  inspect: 4,
  spectrum: 0,
  localize: 16,
};

/** Keeps the latest answers, so that a figure can ask for all it shows and only what has changed is computed. */
export function rememberingLab(ask: (name: keyof LearnApi, request: unknown[]) => Promise<unknown>): LearnApi {
  const remembering = (name: keyof LearnApi): ((...request: unknown[]) => Promise<unknown>) => {
    const kept = new Map<string, Promise<unknown>>();
    return (...request) => {
      if (MOST_KEPT[name] === 0) return ask(name, request);
      const key = JSON.stringify(request);
      const answer = kept.get(key) ?? ask(name, request);
      answer.catch(() => kept.delete(key));
      kept.delete(key);
      kept.set(key, answer);
      if (kept.size > MOST_KEPT[name]) kept.delete(kept.keys().next().value as string);
      return answer;
    };
  };
  const names = Object.keys(MOST_KEPT) as (keyof LearnApi)[];
  return Object.fromEntries(names.map((name) => [name, remembering(name)])) as unknown as LearnApi;
}
