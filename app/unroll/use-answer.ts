import { useEffect, useMemo, useRef, useState } from 'react';
import { messageOf } from '../../src/core/errors.ts';
import { latestWins } from '../ui/latest-wins.ts';

/** `value` may be for an earlier key, until `isCurrent`. */
export interface Answer<T> {
  value?: T;
  failure?: string;
  isCurrent: boolean;
}

/** Asks whenever `key` changes, one question at a time. A null key asks nothing. */
export function useAnswer<T>(key: string | null, ask: () => Promise<T>): Answer<T> {
  const [answer, setAnswer] = useState<{ key?: string; value?: T; failure?: string }>({});
  const latest = useRef({ key, ask });
  const fetch = useMemo(
    () =>
      latestWins(async () => {
        const { key, ask } = latest.current;
        if (key === null) return;
        try {
          setAnswer({ key, value: await ask() });
        } catch (error) {
          if (!(error instanceof Error && error.name === 'Cancelled')) setAnswer({ key, failure: messageOf(error) });
        }
      }),
    [],
  );
  useEffect(() => {
    const isNew = latest.current.key !== key;
    latest.current = { key, ask };
    if (isNew) fetch();
  });
  useEffect(() => void fetch(), [fetch]);
  return { ...answer, isCurrent: answer.key === key };
}
