import { type ReactNode, useEffect, useState } from 'react';
import { Button } from 'react-aria-components';
import { Icon } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { frameMilliseconds } from '../ui/motion.ts';
import { Segmented } from '../ui/segmented.tsx';
import { StopSlider } from '../ui/stop-slider.tsx';
import { type Page, turnKnob } from './course.ts';
import { useLearn } from './learn-state.ts';
import type { Knob, Values } from './lesson.ts';

/** A slider plays through in about this long, however many stops it has. */
const PLAY_MS = 6000;

interface Props {
  page: Page;
  values: Values;
  isLocked(name: string): boolean;
  /** The figure has not caught up with the values. */
  isBusy: boolean;
}

export function KnobBar({ page, values, isLocked, isBusy }: Props): ReactNode {
  const seed = useLearn((state) => state.seed);
  return (
    <div className="knob-bar">
      {Object.entries(page.step.knobs).map(([name, knob]) => (
        <fieldset key={name} className="knob" data-kind={knob.kind} aria-label={knob.label} disabled={isLocked(name)}>
          <p className="knob-name row">
            {knob.label}
            {knob.kind === 'slider' && (
              <output>
                {String(values[name]).replace('-', '−')} {knob.unit}
              </output>
            )}
            {isLocked(name) && <span className="knob-lock">Predict first</span>}
          </p>
          {knob.kind === 'slider' ? (
            <Slider {...{ page, name, knob, isBusy }} value={values[name] as number} />
          ) : knob.kind === 'choice' ? (
            <Segmented
              label={knob.label}
              options={knob.options.map((id) => ({ id, label: id }))}
              value={values[name] as string}
              onChange={(id) => turnKnob(page, name, () => id)}
            />
          ) : (
            <p className="knob-hint">{HINTS[knob.kind]}</p>
          )}
        </fieldset>
      ))}
      {!page.step.noiseless && (
        <Button className="button quiet seed" onPress={() => useLearn.setState({ seed: (seed + 1) % 2 ** 31 })}>
          <Icon name="dice" />
          Seed {seed}
        </Button>
      )}
    </div>
  );
}

const HINTS = {
  spikes: 'Click the scene to add or remove; drag to move',
  pixel: 'Drag it in the frame, or use the arrow keys',
  curve: 'Drag the handles, or use the arrow keys on them',
  sketch: 'Drag on the pad, or hold Shift with the arrow keys',
};

function Slider(props: {
  page: Page;
  name: string;
  knob: Knob & { kind: 'slider' };
  value: number;
  isBusy: boolean;
}): ReactNode {
  const { page, name, knob, value, isBusy } = props;
  const [isPlaying, setPlaying] = useState(false);
  const next = knob.stops.find((stop) => stop > value);
  // Playing waits for each figure, so a slow adapter skips none.
  useEffect(() => {
    if (!isPlaying || isBusy) return undefined;
    const advance = (): void => (next === undefined ? setPlaying(false) : turnKnob(page, name, () => next));
    const timer = setTimeout(advance, frameMilliseconds(PLAY_MS / knob.stops.length));
    return () => clearTimeout(timer);
  }, [isPlaying, isBusy, next, page, name, knob]);
  const play = (): void => {
    if (next === undefined && !isPlaying) turnKnob(page, name, () => knob.stops[0]);
    setPlaying(!isPlaying);
  };
  const move = (stop: number): void => {
    setPlaying(false);
    turnKnob(page, name, () => stop);
  };
  return (
    <div className="row">
      {knob.plays && (
        <IconButton icon={isPlaying ? 'pause' : 'play'} label={isPlaying ? 'Pause' : 'Play'} onPress={play} />
      )}
      <StopSlider label={knob.label} stops={knob.stops} value={value} onChange={move} />
    </div>
  );
}
