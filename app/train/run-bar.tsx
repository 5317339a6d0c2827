import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { TrainStatus } from '../../src/engine/train/api.ts';
import { Icon } from '../ui/icon.tsx';
import { advance, downloadModel, isUnderWay, keep, pause, reset, stepOf, useRun } from './run.ts';

const FIRST_ACTION: Record<TrainStatus['phase'], string> = {
  idle: 'Start',
  running: 'Pause',
  paused: 'Resume',
  finished: 'Start again',
  failed: 'Start again',
};

export function RunBar({ isReady }: { isReady: boolean }): ReactNode {
  const status = useRun((state) => state.status);
  const { phase, showing, shelved, secondsLeft } = status;
  const running = phase === 'running';
  const cannotStart = !isReady && !isUnderWay(status);
  const state = { idle: '', running: 'Training', paused: 'Paused', finished: 'Finished', failed: 'Failed' }[phase];
  return (
    <div className="row run-bar">
      <Button className="button primary" isDisabled={cannotStart} onPress={running ? pause : () => advance(false)}>
        <Icon name={running ? 'pause' : 'play'} />
        {FIRST_ACTION[phase]}
      </Button>
      {/* While training runs, it stops at the next report. */}
      <Button className="button" isDisabled={cannotStart} onPress={() => advance(true)}>
        Step
      </Button>
      <Button className="button" onPress={reset}>
        <Icon name="reset" />
        Reset
      </Button>
      <strong role="status">{state}</strong>
      {showing && (
        <>
          <progress aria-label="Training" value={stepOf(status)} max={showing.plannedSteps} />
          <span className="run-steps">
            Step {stepOf(status)} of {showing.plannedSteps}
          </span>
        </>
      )}
      <span className="grow note clipped">{secondsLeft ? `about ${duration(secondsLeft)} left` : null}</span>
      {showing && (
        <>
          <Button className="button" isDisabled={shelved} onPress={keep}>
            {shelved ? 'On the shelf' : 'Put on the shelf'}
          </Button>
          <Button className="button" onPress={downloadModel}>
            <Icon name="save" />
            Download
          </Button>
        </>
      )}
    </div>
  );
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
