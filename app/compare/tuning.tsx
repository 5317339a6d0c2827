import type { ReactNode } from 'react';
import type { LearnedMethod } from '../../src/core/model.ts';
import { imagesAmong } from '../shell/dropped-files.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting } from '../shell/messages.ts';
import { useSession } from '../shell/session.ts';
import { MenuButton } from '../ui/menu-button.tsx';
import { pickFiles } from '../ui/pick-files.ts';

export const SLOW_TUNING = 'This GPU is software, so tuning is very slow.';

export function TuneMenu({ method, label }: { method: LearnedMethod; label: string }): ReactNode {
  const software = useSession((state) => state.adapter?.software);
  const items = [
    { label: 'With the bundled pictures', detail: 'A few everyday photographs', run: () => tune(method) },
    { label: 'With my pictures…', detail: 'Sharp ones, of the same kind of subject', run: () => tune(method, 'files') },
    { label: 'With a folder…', detail: 'Every TIFF, PNG and JPEG in it', run: () => tune(method, 'folder') },
  ];
  return (
    <MenuButton
      label={label}
      className="button small"
      sections={[{ title: software ? SLOW_TUNING : undefined, items }]}
    />
  );
}

function tune(method: LearnedMethod, own?: 'files' | 'folder'): Promise<void> {
  return reporting(async () => {
    const picked = own ? await pickFiles(own) : [];
    if (own && picked.length === 0) return;
    const pictures = own === 'folder' ? imagesAmong(picked, picked[0].webkitRelativePath.split('/')[0]) : picked;
    await callEngine((engine) => engine.tune(method, useSession.getState().settings, pictures));
  });
}

export function stopTuning(method: LearnedMethod): Promise<void> {
  return reporting(() => callEngine((engine) => engine.stopTuning(method)));
}
