import type { ReactNode } from 'react';
import { ToggleButton } from 'react-aria-components';
import type { ViewMode } from '../../src/core/view.ts';
import { Icon } from '../ui/icon.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { FrameControl } from '../viewer/frame-control.tsx';
import { toggleLine } from '../viewer/navigation.ts';
import { useView } from '../viewer/view.ts';
import { ZoomControl } from '../viewer/zoom-control.tsx';
import { hasPending, useCompare } from './compare-state.ts';

const MODES: { id: ViewMode; label: string }[] = [
  { id: 'result', label: 'Result' },
  { id: 'residual', label: 'Residual' },
  { id: 'error', label: 'Error' },
];

export function ViewBar(): ReactNode {
  const { answer, mode } = useCompare();
  const pending = useCompare(hasPending);
  const hasLine = useView((state) => state.line !== null);
  return (
    <div className="view-bar row">
      <FrameControl onScreen={answer?.frame} growing={answer?.indexed === false} pending={pending} />
      <Segmented
        label="View"
        options={MODES.filter(({ id }) => id !== 'error' || answer?.truthName)}
        value={mode}
        onChange={(next) => useCompare.setState({ mode: next })}
      />
      <ToggleButton className="button" isSelected={hasLine} onChange={toggleLine}>
        <Icon name="profile" />
        Profile
      </ToggleButton>
      <ZoomControl />
    </div>
  );
}
