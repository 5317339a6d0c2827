import { useView } from '../viewer/view.ts';
import { useCompare } from './compare-state.ts';
import { changedPanels, currentQuestion } from './question.ts';

const NOTICEABLE_MS = 250;

/** Marks the panels that lag behind the controls, but not for the moment that a quick render takes. */
export function createStaleWatch(): Record<'changed' | 'asked' | 'answered' | 'stop', () => void> {
  /** When the oldest change was made that is not on screen, and the oldest that the engine has not been asked about. */
  let unanswered = Number.POSITIVE_INFINITY;
  let unasked = Number.POSITIVE_INFINITY;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const mark = (): void => {
    clearTimeout(timer);
    const wait = unanswered + NOTICEABLE_MS - performance.now();
    if (wait > 0 && Number.isFinite(wait)) timer = setTimeout(mark, wait);
    const { answer, stale } = useCompare.getState();
    const wanted = currentQuestion();
    // In playback the counter follows the panels, so they are not behind it.
    if (wanted && answer && useView.getState().playing) wanted.frame = answer.question.frame;
    const late = wait <= 0 && wanted && answer ? changedPanels(answer.question, wanted) : [];
    if (late.join() !== stale.join()) useCompare.setState({ stale: late });
  };

  return {
    changed() {
      unasked = Math.min(unasked, performance.now());
      unanswered = Math.min(unanswered, unasked);
      mark();
    },
    asked() {
      unasked = Number.POSITIVE_INFINITY;
    },
    answered() {
      unanswered = unasked;
      mark();
    },
    stop: () => clearTimeout(timer),
  };
}
