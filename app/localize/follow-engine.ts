import { proxy } from 'comlink';
import { messageOf } from '../../src/core/errors.ts';
import type { Camera } from '../../src/core/view.ts';
import type { DrawnPanel, LocalizePanel } from '../../src/engine/localize/api.ts';
import { callEngine, onEngineEvent } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { latestWins } from '../ui/latest-wins.ts';
import { COLOUR_MAPS, SIGNED_MAP } from '../viewer/colour-maps.ts';
import { cameraOf, useView } from '../viewer/view.ts';
import { keepPicture, pictures, useAnswers } from './answers.ts';
import { isMovie, useLocalize } from './localize-state.ts';
import { figurePanels, panelsOn } from './panels.ts';

/** News of a run comes far more often than anyone can read it. */
const STATUS_REST_MS = 50;

export function drawPanels(panels: LocalizePanel[], camera: Camera): Promise<DrawnPanel[]> {
  const { colourMap, brightness } = useLocalize.getState();
  const colours = { plain: COLOUR_MAPS[colourMap].table, signed: SIGNED_MAP.table };
  return callEngine((engine) => engine.localize.draw({ panels, camera, colours, brightness }));
}

/** Keeps the answers up with the controls and with the engine's background work. Returns what stops it. */
export function followEngine(): () => void {
  let following = true;
  let news = 0;
  let redraws = 0;
  let watched: number | undefined;

  /** Asks again whenever the question changes. A null question is not asked, and a late answer is not taken. */
  function asking<Question>(
    pose: () => Question | null,
    ask: (question: Question, stillWanted: () => boolean) => Promise<void>,
  ): () => void {
    let asked = '';
    return latestWins(async () => {
      const session = useSession.getState();
      const question = following && isMovie(session) ? pose() : null;
      const key = JSON.stringify([session.opening, question]);
      if (key === asked) return;
      asked = key;
      if (question === null) return;
      const stillWanted = (): boolean => session.opening === useSession.getState().opening;
      await ask(question, stillWanted).catch(
        (error) => stillWanted() && useAnswers.setState({ failure: messageOf(error) }),
      );
    });
  }

  const status = asking(
    () => ({
      news,
      settings: useSession.getState().settings,
      frame: useLocalize.getState().view === 'frame' ? useView.getState().frame : null,
    }),
    async ({ settings, frame }, stillWanted) => {
      const { opening } = useSession.getState();
      // The engine may be a new one.
      if (watched !== opening) await callEngine((engine) => engine.localize.watch(proxy(onNews)));
      watched = opening;
      const answer = await callEngine((engine) => engine.localize.status(settings, frame));
      if (!stillWanted()) return;
      useAnswers.setState({ status: answer });
      // The count of frames and the notices grow while the file is indexed.
      if (JSON.stringify(answer.stack) !== JSON.stringify(useSession.getState().stack))
        useSession.setState({ stack: answer.stack });
      await new Promise((resolve) => setTimeout(resolve, STATUS_REST_MS));
    },
  );

  const draw = asking(
    () => {
      const [{ stack, settings }, view] = [useSession.getState(), useLocalize.getState()];
      const camera = cameraOf(useView.getState(), stack);
      const contents = useAnswers.getState().status?.contents;
      if (!camera || !contents) return null;
      const panels = panelsOn(view, settings.localize.method);
      return {
        panels,
        camera,
        contents: panels.map((id) => contents[id]),
        look: [view.colourMap, view.brightness, redraws],
      };
    },
    async ({ panels, camera, contents }, stillWanted) => {
      const newsBefore = news;
      const answers = await drawPanels(panels, camera);
      if (!stillWanted()) {
        for (const { picture } of answers) picture?.close();
        return;
      }
      const drawn = { ...useAnswers.getState().drawn };
      for (const [i, { id, picture, pending }] of answers.entries()) {
        // Until there are tiles to draw from, the last picture stays.
        const stays = !picture && pending && pictures.has(id);
        if (!stays) keepPicture(id, picture ? { bitmap: picture, camera } : undefined);
        drawn[id] = { pending, content: stays ? drawn[id]?.content : contents[i] };
      }
      if (news !== newsBefore && answers.some(({ pending }) => pending)) redraws++;
      useAnswers.setState({ drawn, failure: null });
    },
  );

  const profiles = asking(
    () => {
      const { tab, drawerOpen, line, baseline } = useLocalize.getState();
      const contents = useAnswers.getState().status?.contents;
      if (tab !== 'profile' || !drawerOpen || !line || !contents) return null;
      const panels = figurePanels(useSession.getState().settings.localize.method, baseline);
      return { panels, line, contents: panels.map((id) => contents[id]) };
    },
    async ({ panels, line }, stillWanted) => {
      const curves = await callEngine((engine) => engine.localize.profiles(panels, line));
      if (stillWanted()) useAnswers.setState({ profiles: { line, curves } });
    },
  );

  function onChange(): void {
    for (const refresh of [draw, status, profiles]) refresh();
  }

  function onNews(): void {
    news++;
    if (Object.values(useAnswers.getState().drawn).some(({ pending }) => pending)) redraws++;
    onChange();
  }

  const subscriptions = [
    ...[useSession, useView, useLocalize, useAnswers].map((store) => store.subscribe(onChange)),
    onEngineEvent(({ kind }) => {
      if (kind === 'recovered') redraws++;
      onNews();
    }),
  ];
  onChange();
  return () => {
    following = false;
    for (const unsubscribe of subscriptions) unsubscribe();
    // An engine that has stopped has nothing to rest from.
    callEngine((engine) => engine.localize.rest()).catch(() => undefined);
  };
}
