import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { useSession } from '../../shell/session.ts';
import { LinePlot } from '../../ui/line-plot.tsx';
import { useChosenRun } from '../answers.ts';
import { changeChoices, choicesOf } from '../localize-state.ts';
import { frameNumbers, ofRun } from './by-frame.ts';
import { Beside } from './tab-layout.tsx';

export function DriftTab(): ReactNode {
  const wanted = useSession(choicesOf).drift;
  const run = useChosenRun();
  const drift = wanted ? run?.table.value?.drift : null;
  const waiting = !run || run.state === 'running' ? 'Drift is corrected when a run has ended.' : 'Correcting drift…';
  const words = (
    <>
      <p role="status">{wanted ? (drift?.message ?? waiting) : 'Drift is not being corrected.'}</p>
      <p className="note">It is told from the structure itself, seen at different times. No markers are needed.</p>
      {!wanted && (
        <Button className="button small" onPress={() => changeChoices({ drift: true })}>
          Correct drift
        </Button>
      )}
    </>
  );
  return (
    <Beside words={words} outdated={wanted && run?.state !== 'running' && run?.table.current === false}>
      {run && drift?.curve && (
        <LinePlot
          label="How far the sample has moved, in nm, by frame"
          summary={drift.message}
          x={frameNumbers(run)}
          series={[
            { label: 'x', values: ofRun(drift.curve.x, run), colour: 'text' },
            { label: 'y', values: ofRun(drift.curve.y, run), colour: 'muted', dash: [5, 3] },
          ]}
          xAxis={{ label: 'frame', whole: true }}
          yAxis={{ label: 'nm' }}
        />
      )}
    </Beside>
  );
}
