import { type ReactNode, useEffect, useRef } from 'react';
import { Button } from 'react-aria-components';
import { Equation } from '../ui/equation.tsx';
import { Icon } from '../ui/icon.tsx';
import { type Page, predict } from './course.ts';
import { useHighlight } from './highlight.ts';
import { changeWork, FIRST_SEED, UNTOUCHED, useLearn, type Work } from './learn-state.ts';
import { askedOf, startOf, type Values } from './lesson.ts';
import { LESSONS } from './lessons/index.ts';
import { Prose } from './prose.tsx';
import { useExplanation } from './use-figure.ts';

export function Narrative({ page }: { page: Page }): ReactNode {
  const { key, lesson, step } = page;
  const work = useLearn((state) => state.work[key] ?? UNTOUCHED);
  const term = useHighlight((state) => state.term);
  const article = useRef<HTMLElement>(null);
  // From the buttons that turn the page, Tab would otherwise lead away from the new question.
  useEffect(() => {
    const focused = document.activeElement;
    if (focused === document.body || focused?.closest('.step-bar')) article.current?.focus();
  }, []);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do.
    <article ref={article} className="narrative" aria-labelledby="step-title" tabIndex={0}>
      <header>
        <p className="eyebrow">
          Lesson {LESSONS.indexOf(lesson) + 1} · {lesson.title}
        </p>
        <h2 id="step-title">{step.title}</h2>
      </header>
      <p>
        <Prose text={step.text} />
      </p>
      {step.equation && (
        <Equation tex={step.equation} highlight={term} onHover={(term) => useHighlight.setState({ term })} />
      )}
      <section className="question" aria-label="Prediction">
        <p className="question-text">
          <Prose text={step.question} />
        </p>
        {work.prediction === null ? <Options page={page} /> : <Answer page={page} work={work} />}
      </section>
    </article>
  );
}

function Options({ page }: { page: Page }): ReactNode {
  return (
    <>
      {page.step.options.map((option, index) => (
        <Button key={option} className="option" onPress={() => predict(page, index)}>
          {option}
        </Button>
      ))}
      <Button className="text-button" onPress={() => predict(page, 'skipped')}>
        Just show me
      </Button>
    </>
  );
}

function Answer({ page: { key, step }, work: { prediction, values } }: { page: Page; work: Work }): ReactNode {
  const { value: result, failure } = useExplanation(step);
  const seed = useLearn((state) => state.seed);
  const element = useRef<HTMLDivElement>(null);
  // The option that had the focus is gone.
  useEffect(() => {
    if (document.activeElement === document.body) element.current?.focus({ preventScroll: true });
  }, []);
  useEffect(() => {
    if (result) element.current?.scrollIntoView({ block: 'nearest' });
  }, [result]);
  const isAsAsked =
    (step.noiseless || seed === FIRST_SEED) &&
    JSON.stringify({ ...startOf(step), ...values }) === JSON.stringify(askedOf(step));
  const goBack = (): void => {
    useLearn.setState({ seed: FIRST_SEED });
    changeWork(key, () => ({ values: { ...step.change } as Values }));
    element.current?.focus({ preventScroll: true });
  };
  return (
    <div ref={element} className="answer" tabIndex={-1} aria-busy={!result && !failure}>
      {typeof prediction === 'number' && prediction !== step.answer && (
        <p className="verdict" data-right="false">
          <Icon name="close" />
          <span>
            <span className="visually-hidden">Not so: </span>
            {step.options[prediction]} <small>your prediction</small>
          </span>
        </p>
      )}
      <p className="verdict" data-right="true">
        <Icon name="tick" />
        <span>
          {step.options[step.answer]} <small>{prediction === step.answer ? 'as you predicted' : 'the answer'}</small>
        </span>
      </p>
      <p className="explanation" role="status">
        {result ? <Prose text={result} /> : (failure ?? 'Measuring…')}
      </p>
      <p className="try-it">
        <strong>Try it.</strong> <Prose text={step.invitation} />
      </p>
      {!isAsAsked && (
        <Button className="text-button" onPress={goBack}>
          Return the figure to these numbers
        </Button>
      )}
    </div>
  );
}
