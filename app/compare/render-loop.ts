import { messageOf } from '../../src/core/errors.ts';
import { clamp } from '../../src/core/statistics.ts';
import type { Rendered } from '../../src/engine/api.ts';
import { onEngineEvent } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { latestWins } from '../ui/latest-wins.ts';
import { useView } from '../viewer/view.ts';
import { forgetTruth, hasPending, type Question, useCompare } from './compare-state.ts';
import { discardPictures, keepPictures } from './pictures.ts';
import { ask, currentQuestion, sameQuestion } from './question.ts';
import { createStaleWatch } from './stale-watch.ts';

/** Training waits while a render runs, so news of it is fetched only after a rest of several renders' length. */
const REST = { renders: 4, leastMs: 200, mostMs: 5000 };

/** Keeps the panels up with the controls and with the engine's background work. Returns what stops it. */
export function startRenderLoop(): () => void {
  const staleWatch = createStaleWatch();
  let wanted: Question | null = null;
  let hasNews = false;
  let restUntil = 0;
  let busy = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const render = latestWins(async () => {
    const question = wanted;
    if (!question) return;
    clearTimeout(timer);
    hasNews = false;
    busy = true;
    staleWatch.asked();
    const start = performance.now();
    await answer(question);
    const end = performance.now();
    // Until the stack is calibrated and every result is in, the news is what the user is waiting for.
    const compare = useCompare.getState();
    const complete = compare.answer?.calibration && !hasPending(compare);
    restUntil = complete ? end + clamp(REST.renders * (end - start), REST.leastMs, REST.mostMs) : 0;
    busy = false;
    staleWatch.answered();
    fetchNews();
  });

  const fetchNews = (): void => {
    clearTimeout(timer);
    if (hasNews && !busy) timer = setTimeout(render, restUntil - performance.now());
  };

  const onChange = (): void => {
    const [before, now] = [wanted, currentQuestion()];
    wanted = now;
    if (!now || (before && sameQuestion(before, now))) return;
    staleWatch.changed();
    render();
  };

  const subscriptions = [
    ...[useSession, useView, useCompare].map((store) => store.subscribe(onChange)),
    onEngineEvent(({ kind }) => {
      if (kind !== 'changed' && kind !== 'failed' && kind !== 'recovered') return;
      hasNews = true;
      fetchNews();
    }),
  ];
  onChange();
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    wanted = null;
    clearTimeout(timer);
    staleWatch.stop();
  };
}

async function answer(question: Question): Promise<void> {
  const stillOpen = (): boolean => question.opening === useSession.getState().opening;
  try {
    const rendered = await ask(question);
    if (stillOpen()) show(rendered, question);
    else discardPictures(rendered);
  } catch (error) {
    if (stillOpen()) useCompare.setState({ failure: messageOf(error) });
  }
}

function show(rendered: Rendered, question: Question): void {
  keepPictures(rendered, question);
  const { calibration, truthName } = rendered;
  const panels = rendered.panels.map(({ picture, ...numbers }) => ({ ...numbers, drawn: picture !== null }));
  useCompare.setState(({ typicalLambda }) => ({
    answer: { ...rendered, panels, question },
    failure: null,
    typicalLambda: (question.settings.lambda === null || !typicalLambda ? calibration?.lambda : null) || typicalLambda,
  }));
  if (calibration) useSession.setState({ calibration });
  if (calibration && !truthName) forgetTruth();
  // The count of frames and the notices grow while the file is indexed.
  if (JSON.stringify(rendered.stack) !== JSON.stringify(useSession.getState().stack))
    useSession.setState({ stack: rendered.stack });
}
