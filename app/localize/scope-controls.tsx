import type { ReactNode } from 'react';
import { ToggleButton } from 'react-aria-components';
import type { Region } from '../../src/core/stack.ts';
import { useSession } from '../shell/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { NumberInput } from '../ui/number-input.tsx';
import { changeChoices, choicesOf, useLocalize } from './localize-state.ts';

const SIDES = ['left', 'top', 'width', 'height'] as const;

/** Which frames, and which part of the field. */
export function ScopeControls(): ReactNode {
  const stack = useSession((state) => state.stack);
  const choices = useSession(choicesOf);
  const drawingRegion = useLocalize((state) => state.drawingRegion);
  if (!stack) return null;
  const { first, count } = choices.frames ?? { first: 0, count: stack.frames };
  const region = choices.region ?? { left: 0, top: 0, width: stack.width, height: stack.height };

  /** Both count from 1. */
  const setFrames = (from: number, to: number): void =>
    changeChoices({ frames: from === 1 && to === stack.frames ? null : { first: from - 1, count: to - from + 1 } });
  const setRegion = ({ left, top, width, height }: Region): void =>
    changeChoices({
      region: { left, top, width: Math.min(width, stack.width - left), height: Math.min(height, stack.height - top) },
    });
  const frame = { least: 1, most: stack.frames, whole: true };
  const limits = { left: stack.width - 1, top: stack.height - 1, width: stack.width, height: stack.height };
  return (
    <>
      <div className="row">
        <span className="grow">Frames</span>
        {choices.frames && (
          <IconButton icon="reset" label="Take all frames" onPress={() => setFrames(1, stack.frames)} />
        )}
        <NumberInput
          label="First frame"
          value={first + 1}
          {...frame}
          onChange={(from) =>
            setFrames(from, from > first + count ? stack.frames : Math.min(first + count, stack.frames))
          }
        />
        to
        <NumberInput
          label="Last frame"
          value={first + count}
          {...frame}
          onChange={(to) => setFrames(to <= first ? 1 : first + 1, to)}
        />
      </div>
      <div className="row">
        <span className="grow">Region, px</span>
        {choices.region && (
          <IconButton icon="reset" label="Take the whole field" onPress={() => changeChoices({ region: null })} />
        )}
        <ToggleButton
          className="button small"
          isSelected={drawingRegion}
          onChange={(isOn) => useLocalize.setState({ drawingRegion: isOn })}
        >
          Draw on the picture
        </ToggleButton>
      </div>
      <div className="region-sides">
        {SIDES.map((side, i) => (
          <div key={side}>
            <NumberInput
              label={`Region ${side}`}
              value={region[side]}
              least={i < 2 ? 0 : 1}
              most={limits[side]}
              whole
              onChange={(value) => setRegion({ ...region, [side]: value })}
            />
            <p className="note">{side}</p>
          </div>
        ))}
      </div>
    </>
  );
}
