import './learn.css';
import { type ReactNode, useEffect } from 'react';
import { Button } from 'react-aria-components';
import { useSession } from '../shell/session.ts';
import { Icon } from '../ui/icon.tsx';
import { goTo, PAGES, type Page, pageAt } from './course.ts';
import { keyOf, useLearn } from './learn-state.ts';
import { LESSONS } from './lessons/index.ts';
import { Narrative } from './narrative.tsx';
import { StepStage } from './step-stage.tsx';

const TURNS: Record<string, number | undefined> = { n: 1, p: -1 };

export function LearnWorkspace(): ReactNode {
  const page = useLearn(pageAt);
  useEffect(() => {
    const onKey = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): void => {
      const by = TURNS[key.toLowerCase()];
      if (by && !ctrlKey && !metaKey && !altKey && !document.querySelector('[role=menu], [role=dialog]')) turn(by);
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);
  // No lesson shows the stack, so one that is opened from here is shown in Compare.
  useEffect(
    () =>
      useSession.subscribe((now, before) => {
        const isAnother = before.stack !== null || now.inputs.stack !== before.inputs.stack;
        if (now.opening !== before.opening && isAnother) useSession.setState({ workspace: 'compare' });
      }),
    [],
  );
  return (
    <div className="learn">
      <LessonTabs page={page} />
      <div className="lesson-column">
        <Narrative key={page.key} page={page} />
        <StepBar page={page} />
      </div>
      <StepStage key={page.key} page={page} />
    </div>
  );
}

function turn(by: number): void {
  const next = PAGES[PAGES.indexOf(pageAt(useLearn.getState())) + by];
  if (next) goTo(next.lesson, next.step);
}

function useIsAnswered(): (lesson: Page['lesson'], step: Page['step']) => boolean {
  const work = useLearn((state) => state.work);
  return (lesson, step) => (work[keyOf(lesson.id, step.id)]?.prediction ?? null) !== null;
}

function LessonTabs({ page }: { page: Page }): ReactNode {
  const isAnswered = useIsAnswered();
  return (
    <nav className="lesson-tabs" aria-label="Lessons">
      {LESSONS.map((lesson, index) => {
        const isDone = lesson.steps.every((step) => isAnswered(lesson, step));
        return (
          <Button
            key={lesson.id}
            className="lesson-tab"
            aria-label={`Lesson ${index + 1}, ${lesson.name}${isDone ? ', done' : ''}`}
            aria-current={lesson === page.lesson && 'page'}
            onPress={() => goTo(lesson, lesson.steps[0])}
          >
            <span className="lesson-number">{isDone ? <Icon name="tick" /> : index + 1}</span>
            {lesson.name}
          </Button>
        );
      })}
    </nav>
  );
}

function StepBar({ page }: { page: Page }): ReactNode {
  const isAnswered = useIsAnswered();
  const { lesson } = page;
  const [index, isLast] = [PAGES.indexOf(page), page.step === lesson.steps.at(-1)];
  return (
    <nav className="step-bar row" aria-label="Steps">
      <Button className="button quiet" isDisabled={index === 0} onPress={() => turn(-1)}>
        <Icon name="left" /> Back{' '}
        <span className="key-hint" aria-hidden="true">
          P
        </span>
      </Button>
      <div className="step-dots row grow">
        {lesson.steps.map((step, i) => (
          <Button
            key={step.id}
            className="step-dot"
            aria-label={`Step ${i + 1}: ${step.title}`}
            aria-current={step === page.step && 'step'}
            data-answered={isAnswered(lesson, step)}
            onPress={() => goTo(lesson, step)}
          />
        ))}
      </div>
      <Button
        className={isAnswered(lesson, page.step) ? 'button primary' : 'button'}
        isDisabled={index === PAGES.length - 1}
        onPress={() => turn(1)}
      >
        {isLast && index < PAGES.length - 1 ? 'Next lesson' : 'Next'}{' '}
        <span className="key-hint" aria-hidden="true">
          N
        </span>
        <Icon name="right" />
      </Button>
    </nav>
  );
}
