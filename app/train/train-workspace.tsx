import './train.css';
import { type ReactNode, useEffect } from 'react';
import { Button } from 'react-aria-components';
import { describePsf } from '../../src/core/psf.ts';
import type { Prospect } from '../../src/engine/train/api.ts';
import { callEngine } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { brief } from '../unroll/numbers.ts';
import { type Answer, useAnswer } from '../unroll/use-answer.ts';
import { ChoicesSection } from './choices-section.tsx';
import { useRun } from './run.ts';
import { RunBar } from './run-bar.tsx';
import { RunView } from './run-view.tsx';
import { ShelfSection } from './shelf-section.tsx';

export function TrainWorkspace(): ReactNode {
  const { stack, opening, settings, inputs } = useSession();
  const { showing, note, phase, shelfFailure } = useRun((state) => state.status);
  const prospect = useAnswer(stack && JSON.stringify([opening, settings, inputs.truth?.map(({ name }) => name)]), () =>
    callEngine<Prospect>((engine) => engine.train.prospect(settings)),
  );
  const calibration = prospect.isCurrent ? prospect.value?.calibration : undefined;
  // This workspace may be the first to hear of it.
  useEffect(() => calibration && useSession.setState({ calibration }), [calibration]);
  return (
    <div className="train">
      <div className="train-stage">
        <RunBar isReady={Boolean(prospect.value?.calibration.scene.psf)} />
        {note && (
          <p
            className={showing ? 'warning run-failure' : 'train-waiting'}
            role={phase === 'failed' ? 'alert' : 'status'}
          >
            {note}
          </p>
        )}
        {showing ? (
          <RunView showing={showing} shelfFailure={shelfFailure} />
        ) : (
          !note && <Invitation prospect={prospect} />
        )}
      </div>
      <div className="sidebar">
        {prospect.value && <ChoicesSection prospect={prospect.value} />}
        <ShelfSection />
      </div>
    </div>
  );
}

function Invitation({ prospect: { value, failure, isCurrent } }: { prospect: Answer<Prospect> }): ReactNode {
  const name = useSession((state) => state.stack?.name);
  const software = useSession((state) => state.adapter?.software);
  const scene = value?.calibration.scene;
  if (!isCurrent) {
    return (
      <p className="train-waiting" role="status">
        Studying the stack…
      </p>
    );
  }
  return (
    <div className="train-waiting">
      <h2>Train a network for {name}</h2>
      {scene?.psf ? (
        <p>
          It learns to undo this PSF ({describePsf(scene.psf)}) at this noise (σ {brief(scene.noise.sigma)}). You will
          see its error fall, its activations change shape, and its result on data that it never learns from.
        </p>
      ) : (
        <>
          <p>{failure ?? 'Choose the PSF that blurred this picture first.'}</p>
          <Button className="button primary" onPress={() => useSession.setState({ workspace: 'compare' })}>
            Go to the settings in Compare
          </Button>
        </>
      )}
      {software && <p className="warning">This GPU is software, so training takes minutes. Fewer steps take less.</p>}
    </div>
  );
}
