import type { ReactNode } from 'react';
import { useSession } from '../shell/session.ts';
import { Segmented } from '../ui/segmented.tsx';
import { FrameControl } from '../viewer/frame-control.tsx';
import { ZoomControl } from '../viewer/zoom-control.tsx';
import { isBehind, useAnswers } from './answers.ts';
import { choicesOf, type LocalizeView, useLocalize } from './localize-state.ts';
import { panelsOn } from './panels.ts';

const VIEWS: { id: LocalizeView['view']; label: string }[] = [
  { id: 'figure', label: 'Figure' },
  { id: 'frame', label: 'Preview a frame' },
];

export function ViewBar(): ReactNode {
  const view = useLocalize((state) => state.view);
  const answers = useAnswers();
  const { status } = answers;
  const shown = panelsOn(useLocalize(), useSession(choicesOf).method);
  const fitting = !(status?.preview.current || status?.preview.failure) || shown.some((id) => isBehind(answers, id));
  return (
    <div className="view-bar row">
      <Segmented
        label="View"
        options={VIEWS}
        value={view}
        onChange={(next) => useLocalize.setState({ view: next, enlarged: null })}
      />
      {view === 'frame' ? (
        <FrameControl onScreen={status?.frame.value} growing={false} pending={fitting} />
      ) : (
        <p className="grow note clipped">Each point is a Gaussian as wide as its uncertainty.</p>
      )}
      <ZoomControl />
    </div>
  );
}
