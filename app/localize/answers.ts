// What the engine last said and drew.
import { create } from 'zustand';
import type { LocalizeMethod } from '../../src/core/localize-settings.ts';
import type { Band, LocalizePanel, LocalizeStatus, Profile, RunStatus } from '../../src/engine/localize/api.ts';
import { useSession } from '../shell/session.ts';
import type { Picture } from '../viewer/picture.ts';
import { useLocalize } from './localize-state.ts';
import { methodsShown } from './panels.ts';

export interface Drawn {
  /** Which of the status's `contents` the picture shows. */
  content: number | undefined;
  /** A sharper picture is on its way. */
  pending: boolean;
}

interface Answers {
  status: LocalizeStatus | null;
  drawn: Partial<Record<LocalizePanel, Drawn>>;
  profiles: { line: Band; curves: Partial<Record<LocalizePanel, Profile>> } | null;
  /** Why the engine did not answer. */
  failure: string | null;
}

const NONE: Answers = { status: null, drawn: {}, profiles: null, failure: null };

export const useAnswers = create<Answers>(() => NONE);

/** Kept out of the store, since each must be closed. A change to `drawn` tells of a change here. */
export const pictures = new Map<LocalizePanel, Picture>();

export function keepPicture(id: LocalizePanel, picture: Picture | undefined): void {
  pictures.get(id)?.bitmap.close();
  if (picture) pictures.set(id, picture);
  else pictures.delete(id);
}

useSession.subscribe((now, before) => {
  if (now.opening === before.opening) return;
  for (const id of pictures.keys()) keepPicture(id, undefined);
  useAnswers.setState(NONE);
});

/** Whether the engine has something newer or sharper for a panel than it shows. */
export function isBehind({ status, drawn }: Answers, id: LocalizePanel): boolean {
  return drawn[id]?.pending || drawn[id]?.content !== status?.contents[id];
}

/** That of the chosen method, to which the filters and exports belong. */
export function useChosenRun(): RunStatus | undefined {
  const method = useSession((state) => state.settings.localize.method);
  return useAnswers((state) => state.status?.runs[method]);
}

/** Those of the methods in the figure that have been run. */
export function useShownRuns(): { method: LocalizeMethod; run: RunStatus }[] {
  const chosen = useSession((state) => state.settings.localize.method);
  const baseline = useLocalize((state) => state.baseline);
  const runs = useAnswers((state) => state.status?.runs);
  return methodsShown(chosen, baseline).flatMap((method) => (runs?.[method] ? { method, run: runs[method] } : []));
}
