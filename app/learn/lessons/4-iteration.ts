import type { Setup, Spike, TracedLayer } from '../../../src/engine/learn/api.ts';
import { type Lesson, step } from '../lesson.ts';
import { about, peakOf, percent, rmsOf, rowOf, shareInPlace, valueAt } from './measures.ts';
import { curve, editableScene, glow, main, marked, result, signed } from './parts.ts';
import { evenly, gaussian, ROW, SPIKES, spikesKnob, spikesSetup } from './scenes.ts';

const LAMBDA = 0.6;
const NOISE = 1;
const LONG = 300;
const COUNTS = [...evenly(1, 20), ...evenly(22, 60, 2), ...evenly(65, 100, 5), ...evenly(110, LONG, 10)];
const ITERATIONS = { label: 'Iteration', log: true };
const ISTA = { method: 'ista', iterations: LONG, lambda: LAMBDA } as const;

const setupOf = (spikes: Spike[], seed: number): Setup => spikesSetup(spikes, gaussian(1.2, 9), NOISE, seed);
const costOf = ({ misfit, light }: TracedLayer): number => misfit + LAMBDA * light;

const ista = step({
  id: 'ista',
  title: 'One step at a time',
  text: 'With blur, no formula gives the cheapest scene, so **ISTA** walks to it. Starting from black, each iteration finds the residual, sends it back through the blur with $H^\\top$, adds it on, and applies the soft threshold $\\psi$.',
  equation: String.raw`\term{u}{u} = x + \eta H^\top \term{r}{(y - Hx)} \qquad \term{x}{x'} = \psi(u)`,
  knobs: {
    spikes: spikesKnob(),
    iteration: { kind: 'slider', label: 'Iteration', start: 0, stops: evenly(0, 40), plays: true },
  },
  async figure(lab, { spikes, iteration, seed }) {
    const setup = setupOf(spikes, seed);
    const { truth, observed } = await lab.expose(setup);
    const layers = await lab.trace(setup, { ...ISTA, iterations: 40 });
    const [{ input, estimate }, { residual }] = [layers[iteration], layers[Math.max(0, iteration - 1)]];
    const top = 10 * Math.max(3, Math.ceil(peakOf(input) / 10));
    return {
      pictures: [
        editableScene(truth),
        signed('Residual', residual, Math.ceil(peakOf(residual)) || 1, { term: 'r' }),
        signed('After the step', input, top, { term: 'u' }),
        glow('After the threshold', estimate, top, { term: 'x', marks: [{ shape: 'row', y: ROW }] }),
      ],
      plots: [
        {
          label: 'Along the dashed row',
          x: evenly(0, truth.width - 1),
          xAxis: { label: 'Pixel', whole: true },
          series: [
            curve('blurred', 'Frame', rowOf(observed, ROW)),
            curve('ista', 'Estimate', rowOf(estimate, ROW), { dash: [], shape: 'area' }),
          ],
        },
      ],
      facts: {
        frame: peakOf(observed),
        estimate: peakOf(estimate),
        overtakes: layers.findIndex((layer) => peakOf(layer.estimate) > peakOf(observed)),
      },
    };
  },
  question: 'After the first iteration, how does the estimate compare with the frame?',
  options: ['It is sharper', 'It is the same', 'It is blurrier'],
  answer: 2,
  change: { iteration: 1 },
  check: (_, after) => after.estimate < 0.7 * after.frame && after.overtakes > 1,
  explain: (_, after) =>
    `Its peak is ${about(after.estimate)}, against the frame’s ${about(after.frame)}. $H^\\top$ is not an inverse but a second blur. Sharpness comes only from correcting again and again: the estimate passes the frame at iteration ${after.overtakes}.`,
  invitation: 'Play it. The residual grows rings that say: more in the middle, less around it.',
});

const slow = step({
  id: 'slow',
  title: 'A long, flat valley',
  text: 'After twenty iterations, the residual is already little more than noise. Yet only a fifth or so of the light is on the right pixels.',
  knobs: {
    spikes: spikesKnob(),
    iteration: { kind: 'slider', label: 'Iteration', start: 20, stops: COUNTS, plays: true },
  },
  async figure(lab, { spikes, iteration, seed }) {
    const setup = setupOf(spikes, seed);
    const { truth } = await lab.expose(setup);
    const layers = await lab.trace(setup, ISTA);
    const [now, rest] = [layers[iteration], layers.slice(1)];
    const facts = { inPlace: shareInPlace(now.estimate, spikes), residual: rmsOf(now.residual) };
    const along = { x: evenly(1, LONG), xAxis: ITERATIONS, marker: iteration, sets: 'iteration' };
    return {
      pictures: [
        editableScene(truth),
        result('ista', now, { note: `${percent(facts.inPlace)} of the light in place` }),
        signed('Residual', now.residual, 5, { note: `Root mean square ${facts.residual.toFixed(2)}` }),
      ],
      plots: [
        {
          label: 'The residual’s root mean square',
          ...along,
          yAxis: { range: [0, 4] },
          series: [
            curve(
              'ista',
              'ISTA',
              rest.map(({ residual }) => rmsOf(residual)),
            ),
            curve(
              'blurred',
              'Noise',
              rest.map(() => NOISE),
            ),
          ],
        },
        {
          label: 'Light on the right pixels, in percent',
          ...along,
          yAxis: { range: [0, 100] },
          series: [
            curve(
              'ista',
              'ISTA',
              rest.map(({ estimate }) => 100 * shareInPlace(estimate, spikes)),
            ),
          ],
          secret: true,
        },
      ],
      facts,
    };
  },
  question: 'Run five times longer. How much of the light is in place then?',
  options: ['Less than half', 'About three quarters', 'Nearly all'],
  answer: 0,
  change: { iteration: 100 },
  check: (before, after) =>
    before.residual < 1.4 * NOISE && Math.abs(before.inPlace - 0.2) < 0.05 && after.inPlace < 0.5,
  explain: (before, after) =>
    `It creeps from ${percent(before.inPlace)} to ${percent(after.inPlace)}. Narrowing a blob changes only its high frequencies, which the blur all but hides. So the cost barely slopes that way, and steps that follow the slope are tiny.`,
  invitation: 'Play to the end. Even there it has not arrived.',
});

const fista = step({
  id: 'fista',
  title: 'Momentum',
  text: 'In a flat valley, every step points the same way. **FISTA** lets them add up, like a ball that rolls: it takes each step from a point $z$ a little beyond the last estimate. An iteration costs no more than ISTA’s.',
  equation: String.raw`z' = x' + \beta\,(x' - x)`,
  knobs: {
    spikes: spikesKnob(),
    iteration: { kind: 'slider', label: 'Iteration', start: 60, stops: COUNTS, plays: true },
  },
  async figure(lab, { spikes, iteration, seed }) {
    const setup = setupOf(spikes, seed);
    const { truth } = await lab.expose(setup);
    const [plain, fast] = await Promise.all([lab.trace(setup, ISTA), lab.trace(setup, { ...ISTA, method: 'fista' })]);
    const [slowly, quickly] = [plain, fast].map((layers) => layers.slice(1).map(costOf));
    const least = Math.min(...quickly);
    return {
      pictures: [
        editableScene(truth),
        result('ista', plain[iteration]),
        result('fista', fast[iteration], { secret: true }),
      ],
      plots: [
        {
          label: 'The cost, above its least',
          x: evenly(1, LONG),
          xAxis: ITERATIONS,
          yAxis: { log: true, range: [0.01, 10_000] },
          marker: iteration,
          sets: 'iteration',
          series: [
            curve(
              'ista',
              'ISTA',
              slowly.map((cost) => cost - least),
            ),
            curve(
              'fista',
              'FISTA',
              quickly.map((cost) => cost - least),
              { secret: true },
            ),
          ],
        },
      ],
      facts: { needed: 1 + quickly.findIndex((cost) => cost <= slowly[LONG - 1]) },
    };
  },
  question: `How many iterations does FISTA need to get as far as ISTA does in ${LONG}?`,
  options: ['About 5', 'About 50', 'About 150'],
  answer: 1,
  check: (_, { needed }) => needed > 35 && needed < 70,
  explain: (_, { needed }) =>
    `It needs ${needed}. In the worst case ISTA’s excess cost falls as $1/k$ after $k$ iterations, and FISTA’s as $1/k^2$. Both head for the same scene: momentum changes the speed, and not the goal.`,
  invitation: 'Play from the start. For the first few iterations the two are neck and neck.',
});

const WATCHED = SPIKES[4];

const overshoot = step({
  id: 'overshoot',
  title: 'Too much of a good thing',
  text: 'FISTA raises $\\beta$ from 0 towards 1 by a fixed schedule. Here you set it by hand, the same for all iterations. The curve follows the ringed pixel on its way to its value.',
  equation: String.raw`z' = x' + \beta\,(x' - x)`,
  knobs: {
    momentum: {
      kind: 'slider',
      label: 'Momentum β',
      start: 0.9,
      stops: [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99, 1],
    },
    iteration: { kind: 'slider', label: 'Iteration', start: LONG, stops: COUNTS, plays: true },
  },
  async figure(lab, { momentum, iteration, seed }) {
    const setup = setupOf(SPIKES, seed);
    const { truth } = await lab.expose(setup);
    const [own, usual] = await Promise.all([
      lab.trace(setup, { ...ISTA, momentum }),
      lab.trace(setup, { ...ISTA, method: 'fista' }),
    ]);
    const [path, usualPath] = [own, usual].map((layers) => layers.map(({ estimate }) => valueAt(estimate, WATCHED)));
    const goal = usualPath[LONG];
    const marks = marked('ring', [WATCHED]);
    const sides = path
      .map((value) => value - goal)
      .filter((gap) => Math.abs(gap) > 0.02 * goal)
      .map(Math.sign);
    return {
      pictures: [
        glow('Scene', truth, 255, { marks }),
        result('fista', usual[iteration], { marks }),
        result('fista', own[iteration], { title: `With β = ${momentum}`, method: undefined, marks }),
      ],
      plots: [
        {
          label: 'The ringed pixel',
          x: evenly(0, LONG),
          xAxis: { label: 'Iteration' },
          yAxis: { range: [0, 240] },
          marker: iteration,
          sets: 'iteration',
          series: [main(`β = ${momentum}`, path), curve('fista', 'FISTA', usualPath)],
        },
      ],
      facts: {
        goal,
        highest: Math.max(...path),
        swings: sides.filter((side, i) => i > 0 && side !== sides[i - 1]).length,
      },
    };
  },
  question: 'Take all friction away, with β = 1. What does the pixel do?',
  options: ['It arrives sooner, and stays', 'It swings to and fro', 'It grows without end'],
  answer: 1,
  change: { momentum: 1 },
  check: (before, after) => before.swings === 0 && after.swings >= 3 && after.highest < 2 * after.goal,
  explain: (_, after) =>
    `It rushes past its goal of ${about(after.goal, 3)}, up to ${about(after.highest, 3)}, and swings across it ${after.swings} times. With much friction it creeps, and with none it rings. How much is right depends on the blur and the scene, which is an invitation to learn it.`,
  invitation: 'Can you find a β that settles sooner than FISTA?',
});

export const iteration: Lesson = {
  id: 'iteration',
  name: 'ISTA',
  title: 'ISTA, then momentum',
  steps: [ista, slow, fista, overshoot],
};
