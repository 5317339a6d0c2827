import { fitLine, mean } from '../../../src/core/statistics.ts';
import { type Lesson, step } from '../lesson.ts';
import { softThreshold } from './activation.ts';
import { about, falseSpikes, lightAround, minus, placeOfMost, rmsOf } from './measures.ts';
import { curve, editableScene, glow, main, marked, other, result, signed } from './parts.ts';
import { evenly, gaussian, spikesKnob, spikesSetup } from './scenes.ts';

const PSF = gaussian(1.2, 9);
const NOISE = 2;

const rivals = step({
  id: 'rivals',
  title: 'Two scenes, one frame',
  text: 'A natural test of a guess $x$ is to blur it, which we now write $Hx$, and compare that with the frame. What is left over is the **residual**. The top row tests the true scene. The bottom row tests a rival that is plainly absurd, and even has negative light.',
  equation: String.raw`\term{r}{r} = y - \term{hx}{Hx}`,
  knobs: {
    spikes: spikesKnob(),
    balance: { kind: 'slider', label: 'Rival’s balance', start: 1e-4, stops: [1e-5, 1e-4, 1e-3, 0.01, 0.1, 1] },
  },
  async figure(lab, { spikes, balance, seed }) {
    const setup = spikesSetup(spikes, PSF, NOISE, seed);
    const { truth, blurred, observed } = await lab.expose(setup);
    const rival = await lab.restore(setup, { method: 'wiener', balance });
    const facts = { truth: rmsOf(minus(observed, blurred)), rival: rmsOf(rival.residual) };
    const left = (size: number) => ({ term: 'r', secret: true, note: `Root mean square ${size.toFixed(2)}` });
    return {
      pictures: [
        editableScene(truth),
        glow('Scene, blurred', blurred, 30, { term: 'hx' }),
        signed('Its residual', minus(observed, blurred), 3 * NOISE, left(facts.truth)),
        signed('Rival', rival.estimate, 150),
        glow('Rival, blurred', minus(observed, rival.residual), 30, { term: 'hx' }),
        signed('The rival’s residual', rival.residual, 3 * NOISE, left(facts.rival)),
      ],
      facts,
    };
  },
  question: 'Which of the two fits the noisy frame better?',
  options: ['The true scene', 'The rival', 'They fit equally well'],
  answer: 1,
  check: (_, { truth, rival }) => rival < 0.9 * truth,
  explain: (_, { truth, rival }) =>
    `The rival leaves ${rival.toFixed(2)} and the truth ${truth.toFixed(2)}, because the rival explains some of the noise too. **The data alone cannot choose.** You rejected the rival because you know what scenes are like. That knowledge is a **prior**.`,
  invitation: 'The rival is a Wiener filter’s answer. Does any balance turn it into spikes?',
});

const VALUES = evenly(-5, 5, 0.05);

const threshold = step({
  id: 'threshold',
  title: 'The most probable value',
  text: 'Take one pixel, no blur, and a measurement $u$. Bayes’ rule multiplies the likelihood by the prior; in negative logarithms they add, as two costs. Gaussian noise costs a square. The belief that most pixels are empty costs $\\lambda|x|$. The cheapest $x$ is the **maximum a posteriori** (MAP) estimate.',
  equation: String.raw`\hat x = \arg\min_x\; \tfrac12 (u - x)^2 + \lambda |x|`,
  noiseless: true,
  knobs: {
    measured: { kind: 'slider', label: 'Measurement u', start: 3.5, stops: evenly(-5, 5, 0.1) },
    lambda: { kind: 'slider', label: 'Prior’s weight λ', start: 1.5, stops: evenly(0, 3, 0.1) },
  },
  async figure(lab, { measured, lambda }) {
    const curveOfBest = await softThreshold(lab, lambda, VALUES);
    const best = curveOfBest[VALUES.indexOf(measured)];
    const [misfit, prior] = [(x: number) => (measured - x) ** 2 / 2, (x: number) => lambda * Math.abs(x)];
    const costs = VALUES.map((x) => misfit(x) + prior(x));
    const point = { colour: 'truth', shape: 'points', width: 10 } as const;
    return {
      plots: [
        {
          label: 'The cost of each value',
          x: VALUES,
          xAxis: { label: 'Value x' },
          yAxis: { range: [0, 14] },
          series: [
            other('Misfit', VALUES.map(misfit)),
            curve('blurred', 'Prior', VALUES.map(prior)),
            main('Sum', costs, { width: 3 }),
            { label: 'Cheapest', x: [best], values: [misfit(best) + prior(best)], ...point },
          ],
        },
        {
          label: 'The cheapest value for each measurement',
          x: VALUES,
          xAxis: { label: 'Measurement u' },
          yAxis: { range: [-5, 5] },
          marker: measured,
          sets: 'measured',
          series: [
            curve('blurred', 'Without a prior', VALUES),
            main('Soft threshold', curveOfBest, { width: 3 }),
            { label: 'Cheapest', x: [measured], values: [best], ...point },
          ],
          secret: true,
        },
      ],
      facts: { measured, best, searched: VALUES[placeOfMost(costs.map((cost) => -cost))] },
    };
  },
  question: 'The prior pulls a measurement of 3.5 down to 2. Where does it pull a measurement of 1?',
  options: ['To about 0.6, in proportion', 'To exactly 0', 'To −0.5, by the same amount'],
  answer: 1,
  change: { measured: 1 },
  check: (before, after) => before.best === 2 && before.searched === 2 && after.best === 0 && after.searched === 0,
  explain: (_, after) =>
    `To ${about(after.best)}. The prior has a sharp corner at zero, and every measurement smaller than $\\lambda$ is caught in it. Larger ones lose $\\lambda$. This curve is the **soft threshold**, and the rest of the course is built on it.`,
  invitation: 'Slide the measurement through zero, and watch the cheapest point stick in the corner.',
});

const sparse = step({
  id: 'sparse',
  title: 'The price of sparseness',
  text: 'Now charge the same prior on every pixel of a blurred frame, and forbid negative light. The cheapest scene is made of a few spikes. With a small $\\lambda$, some faint ones are only noise: those are ringed.',
  equation: String.raw`\term{x}{\hat x} = \arg\min_{x \ge 0}\; \tfrac12 \|\term{y}{y} - Hx\|^2 + \lambda \|x\|_1`,
  knobs: {
    spikes: spikesKnob(),
    lambda: {
      kind: 'slider',
      label: 'Prior’s weight λ',
      start: 0.3,
      stops: [0, 0.1, 0.3, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12],
    },
  },
  async figure(lab, { spikes, lambda, seed }) {
    const setup = spikesSetup(spikes, PSF, NOISE, seed);
    const { truth, observed } = await lab.expose(setup);
    const found = await lab.restore(setup, { method: 'fista', iterations: 200, lambda });
    const strays = falseSpikes(found.estimate, spikes, NOISE);
    const pairs = spikes
      .map((spike) => ({ x: spike.brightness, y: lightAround(found.estimate, spike), weight: 1 }))
      .sort((a, b) => a.x - b.x);
    return {
      pictures: [
        editableScene(truth),
        glow('Frame', observed, 30, { term: 'y' }),
        result('fista', found, {
          title: 'Cheapest scene',
          method: undefined,
          term: 'x',
          marks: marked('ring', strays),
          note: `False spikes: ${strays.length}`,
        }),
      ],
      plots: [
        {
          label: 'The light found around each spike',
          x: [0, 260],
          xAxis: { label: 'True brightness' },
          yAxis: { range: [0, 290] },
          series: [
            curve('blurred', 'All of it', [0, 260]),
            // Two spikes may be equally bright, and a plot's places must differ.
            {
              label: 'Found',
              x: pairs.map(({ x }, i) => x + i / 1000),
              values: pairs.map(({ y }) => y),
              colour: 'accent',
              shape: 'points',
              width: 8,
            },
          ],
        },
      ],
      facts: { strays: strays.length, loss: mean(pairs.map(({ x, y }) => x - y)), slope: fitLine(pairs).slope },
    };
  },
  question: 'Raise λ tenfold, which clears the false spikes away. What happens to the true ones?',
  options: ['Each loses about the same amount', 'Each loses about the same share', 'They keep their brightness'],
  answer: 0,
  change: { lambda: 3 },
  check: (before, after) =>
    before.strays > 5 && after.strays === 0 && after.loss > 30 && Math.abs(after.slope - 1) < 0.15,
  explain: (before, after) =>
    `False spikes go from ${before.strays} to ${after.strays}, and each true one loses about ${about(after.loss)}: the dots drop in parallel with the diagonal. The soft threshold taxes bright and faint alike. Remember this **bias**, for lesson 5 removes it.`,
  invitation: 'Raise λ further. Which spikes vanish first?',
});

export const priors: Lesson = {
  id: 'priors',
  name: 'Priors',
  title: 'Priors and the soft threshold',
  steps: [rivals, threshold, sparse],
};
