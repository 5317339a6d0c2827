import { isDeepStrictEqual } from 'node:util';
import katex from 'katex';
import { describe, expect, test } from 'vitest';
import { PAGES } from '../../app/learn/course.ts';
import { askedOf, evidenceOf, figureOf, startOf } from '../../app/learn/lesson.ts';
import { LESSONS } from '../../app/learn/lessons/index.ts';
import { HOOK } from '../../app/learn/lessons/scenes.ts';
import { ANSWERS, numbersIn } from './answers.ts';
import { useLab } from './lab.ts';

const { lab } = useLab();
const SEEDS = Array.from({ length: Number(process.env.RESOLVENT_SEEDS ?? 2) }, (_, i) => i + 1);
const EMPTY = { spikes: () => [], sketch: ({ start }) => ({ ...start, strokes: [] }), pixel: () => ({ x: 0, y: 0 }) };

test('every step has its own key and its recorded answer', () => {
  expect(LESSONS).toHaveLength(new Set(LESSONS.map(({ id }) => id)).size);
  expect(PAGES.map(({ key }) => key)).toEqual(Object.keys(ANSWERS));
});

describe.each(PAGES)('$key', ({ key, step }) => {
  test('has at most three controls, and something to predict', async () => {
    expect(Object.keys(step.knobs).length).toBeLessThanOrEqual(3);
    for (const values of [startOf(step), askedOf(step)]) {
      for (const [name, value] of Object.entries(values)) {
        const { stops, options = stops ?? [value] } = step.knobs[name];
        expect(options, name).toContain(value);
      }
    }
    const { pictures = [], plots = [] } = await figureOf(lab, step, startOf(step), 1);
    const parts = [...pictures, ...plots, ...plots.flatMap(({ series }) => series)];
    expect(Boolean(step.change) || parts.some(({ secret }) => secret)).toBe(true);
    for (const { edits, sets, term } of parts) {
      if (edits ?? sets) expect(step.knobs).toHaveProperty(edits ?? sets);
      if (term) expect(step.equation).toContain(`\\term{${term}}`);
    }
  });

  test.each(SEEDS)('is right under seed %i', async (seed) => {
    const evidence = await evidenceOf(lab, step, seed);
    const [explanation, [answer, holds]] = [step.explain(...evidence), ANSWERS[key]];
    expect(step.check(...evidence), JSON.stringify(evidence)).toBe(true);
    expect(step.options[step.answer]).toBe(answer);
    expect(holds(numbersIn(explanation.replace(/\$.*?\$/g, ''))), explanation).toBe(true);
    const formulas = [step.text, step.question, step.invitation, explanation].flatMap((text) =>
      text.split('$').filter((_, i) => i % 2),
    );
    for (const tex of [step.equation ?? '', ...formulas])
      katex.renderToString(tex, { macros: { '\\term': '{#1}{#2}' } });
  });

  test('hides the seed only if it changes nothing', async () => {
    const [first, second] = await Promise.all([1, 2].map((seed) => figureOf(lab, step, askedOf(step), seed)));
    expect(isDeepStrictEqual(first, second)).toBe(step.noiseless ?? false);
  });

  test.each([0, -1])('makes a sound figure with every knob at end %i', async (end) => {
    const extremeOf = (knob) =>
      (knob.stops ?? knob.options)?.at(end) ?? (end === 0 ? EMPTY[knob.kind]?.(knob) : undefined) ?? knob.start;
    const values = Object.fromEntries(Object.entries(step.knobs).map(([name, knob]) => [name, extremeOf(knob)]));
    const { pictures = [], plots = [] } = await figureOf(lab, step, values, 1);
    expect(pictures.length + plots.length).toBeGreaterThan(0);
    for (const { title, plane, note, range = [0, 1] } of pictures) {
      expect(plane.values.every(Number.isFinite), title).toBe(true);
      expect(range[1], title).toBeGreaterThan(range[0]);
      expect(`${title} ${note ?? ''}`).not.toMatch(/NaN|Infinity|undefined/);
    }
    for (const { x, series } of plots)
      for (const one of series) expect(one.values, one.label).toHaveLength((one.x ?? x).length);
  });
});

describe('what the invitations promise', () => {
  const factsOf = async (key, change) => {
    const { step } = PAGES.find((page) => page.key === key);
    return (await figureOf(lab, step, { ...askedOf(step), ...change }, 1)).facts;
  };

  test.each([
    ['blur/pair', { gap: 7 }, ({ dip }) => dip > 0.01],
    ['blur/noise', { gap: 6 }, ({ trace, noise }) => trace > 3 * noise],
    ['inversion/divide', { sigma: 1.5 }, ({ frame, inverse }) => inverse < frame],
    ['inversion/amplify', { sigma: 0.6 }, ({ frame, inverse }) => inverse > frame],
    ['iteration/slow', { iteration: 300 }, ({ inPlace }) => inPlace < 0.75],
    ['drnn/linear', { bend: 0.5 }, ({ linear, trained }) => trained < linear],

    ['blinking/pointillism', { gap: 40, photons: 250 }, ({ positions }) => positions < 0.4],
    ['blinking/pointillism', { gap: 40, photons: 16_000 }, ({ positions }) => positions > 0.6],
    ['failures/path', { sketch: HOOK }, ({ drawn, right }) => drawn === right],
  ])('%s with %j', async (key, change, holds) => {
    const facts = await factsOf(key, change);
    expect(holds(facts), JSON.stringify(facts)).toBe(true);
  });
});
