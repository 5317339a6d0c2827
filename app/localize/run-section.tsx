import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { LOCALIZE_METHODS, type LocalizeMethod } from '../../src/core/localize-settings.ts';
import type { RunStatus } from '../../src/engine/localize/api.ts';
import { useSession } from '../shell/session.ts';
import { counted, formatTime } from '../ui/format.ts';
import { Notices } from '../ui/notices.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { Switch } from '../ui/switch.tsx';
import { useAnswers, useChosenRun, useShownRuns } from './answers.ts';
import { Fold } from './fold.tsx';
import { changeChoices, choicesOf, pixelSizeOf, useLocalize } from './localize-state.ts';
import { preparing } from './panel-state.ts';
import { lookOf, methodsShown, NAMES } from './panels.ts';
import { cancelRun, startRun } from './runs.ts';
import { ScopeControls } from './scope-controls.tsx';

const METHODS = LOCALIZE_METHODS.map((id) => ({ id, label: id === 'gaussian' ? 'Gaussian' : NAMES[id] }));

export function RunSection(): ReactNode {
  const { method, refine, frames, region } = useSession(choicesOf);
  const baseline = useLocalize((state) => state.baseline);
  const single = method === 'gaussian';
  const gist = [
    frames ? `frames ${frames.first + 1} to ${frames.first + frames.count}` : 'all frames',
    region ? `${region.width} × ${region.height}` : 'whole field',
    ...(refine || single ? [] : ['no joint fit']),
  ];
  return (
    <section aria-label="Run">
      <div className="row">
        <Segmented label="Method" options={METHODS} value={method} onChange={(id) => changeChoices({ method: id })} />
        <RunButton method={method} />
      </div>
      <RunProgress method={method} />
      <Fold title="Options" gist={gist.join(', ')}>
        <ScopeControls />
        <Switch
          label="Joint fit"
          note={single ? 'each spot is fitted alone' : 'refines what the method finds'}
          isOn={refine && !single}
          isDisabled={single}
          onChange={(isOn) => changeChoices({ refine: isOn })}
        />
        <Switch
          label="Baseline"
          note="Gaussian fitting beside it"
          isOn={baseline && !single}
          isDisabled={single}
          onChange={(isOn) => useLocalize.setState({ baseline: isOn, enlarged: null })}
        />
      </Fold>
    </section>
  );
}

/** One button throughout, so that it keeps the focus. */
function RunButton({ method }: { method: LocalizeMethod }): ReactNode {
  const hasPixelSize = useSession(pixelSizeOf) !== null;
  const wanted = methodsShown(
    method,
    useLocalize((state) => state.baseline),
  );
  const runs = useAnswers((state) => state.status?.runs);
  const shown = useShownRuns().filter(({ run }) => !run.outdated);
  const running = Object.values(runs ?? {}).some((run) => run?.state === 'running');
  const complete = shown.filter(({ run }) => run.state === 'finished').length === wanted.length;
  const begun = shown.some(({ run }) => run.done > 0 && run.state !== 'finished');
  return (
    <Button
      className={`button run-button ${running || complete ? '' : 'primary'}`}
      isDisabled={!running && !hasPixelSize}
      aria-disabled={!running && complete}
      onPress={running ? cancelRun : complete ? undefined : startRun}
    >
      {running ? 'Cancel' : complete ? 'Done' : begun ? 'Resume' : 'Localize'}
    </Button>
  );
}

function RunProgress({ method }: { method: LocalizeMethod }): ReactNode {
  const run = useChosenRun();
  const status = useAnswers((state) => state.status);
  const hasPixelSize = useSession(pixelSizeOf) !== null;
  if (!run || !status) return !hasPixelSize && <p className="note">Localizing needs the pixel size.</p>;
  const { state, done, range, failure, passedOver, recoveries } = run;
  const bad = Object.entries({ 'bad frame': passedOver.frames, 'bad spot': passedOver.spots }).flatMap(
    ([noun, count]) => (count > 0 ? counted(count, noun) : []),
  );
  const training = done === 0 && method === 'bd2n2' ? status.training : null;
  return (
    <div className="run-progress">
      {state === 'running' && (
        <progress
          aria-label="Localizing"
          style={{ color: `var(--${lookOf(method).colour})` }}
          value={training?.done ?? done}
          max={training?.total ?? range.count}
        />
      )}
      {/* Only the end is announced. */}
      <p className="note" role="status" aria-live={state === 'running' ? 'off' : 'polite'}>
        {state === 'running' && done === 0 ? (preparing(status, method) ?? 'Localizing…') : describeRun(run)}
      </p>
      {bad.length > 0 && <p className="note">Passed over {bad.join(' and ')}.</p>}
      {recoveries > 0 && <p className="note">The GPU was replaced, and the run went on from its last batch.</p>}
      <Notices notices={failure ? [failure] : []} />
    </div>
  );
}

function describeRun({ state, found, done, range, seconds }: RunStatus): string {
  const [rows, frames] = [counted(found, 'localization'), counted(range.count, 'frame')];
  if (state === 'finished') return `Found ${rows} in ${frames}, in ${formatTime(1000 * seconds)}.`;
  const part = `${rows} in ${done.toLocaleString('en')} of ${frames}`;
  if (state !== 'running') return `Stopped. Kept ${part}.`;
  const left = (seconds * (range.count - done)) / done;
  return `${part}. About ${left < 90 ? `${Math.ceil(left)} s` : `${Math.round(left / 60)} min`} left.`;
}
