import { InputError } from '../../src/core/errors.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting, tell } from '../shell/messages.ts';
import { loading } from '../shell/open.ts';
import { useSession } from '../shell/session.ts';
import { isMovie, pixelSizeOf, useLocalize } from './localize-state.ts';

export function openTruthTable(files: File[]): Promise<void> {
  const [file] = files;
  return loading([file], async () => {
    if (!isMovie(useSession.getState()))
      throw new InputError(`${file.name}: open the movie that it is the truth of first.`);
    const pixelSizeNm = pixelSizeOf(useSession.getState());
    for (const notice of await callEngine((engine) => engine.localize.openTruth(file, pixelSizeNm)))
      tell('news', notice);
    if (files.length > 1) tell('news', `There can be only one truth table, and it is ${file.name}.`);
    useLocalize.setState({ tab: 'scores', drawerOpen: true });
  });
}

export function closeTruthTable(): Promise<void> {
  return reporting(() => callEngine((engine) => engine.localize.closeTruth()));
}
