import { type Curve, handlesOf, withHandle } from '../../../src/core/activation.ts';
import { mean } from '../../../src/core/statistics.ts';
import type { LearnApi, Restored, Setup } from '../../../src/engine/learn/api.ts';
import { type Lesson, step } from '../lesson.ts';
import { decibels, falseSpikes, percent, rowOf, valueAt } from './measures.ts';
import { curve, editableScene, glow, main, result, rowPlot } from './parts.ts';
import { evenly, PAPER, paperSetup, ROW, SPIKES, spikesKnob } from './scenes.ts';

const LAYERS = 6;
const LONG = 100;
const LAMBDAS = [0.5, 1, 2, 3, 4, 6, 8, 12, 16];
const TRAINING_STEPS = 8;
const INPUTS = evenly(0, 120);
const ACTIVATION = { x: INPUTS, xAxis: { label: 'Input u' }, yAxis: { range: [0, 150] } } as const;

async function scoresOverLambda(lab: LearnApi, setup: Setup, iterations: number): Promise<number[]> {
  const results = await Promise.all(
    LAMBDAS.map((lambda) => lab.restore(setup, { method: 'fista', iterations, lambda })),
  );
  return results.map(({ psnr }) => psnr);
}

const layers = step({
  id: 'layers',
  title: 'Iterations become layers',
  text: `Write ${LAYERS} iterations out side by side. Each is a fixed linear map, a bias, and then a simple function of each pixel. That is a **neural network**, whose weights come from the PSF and whose activation is the soft threshold.`,
  equation: String.raw`x' = \psi\big(\underbrace{(I - \eta H^\top\! H)}_{\text{weights}}\, z + \underbrace{\eta H^\top y}_{\text{bias}}\big)`,
  knobs: { lambda: { kind: 'slider', label: 'Prior’s weight λ', start: 2, stops: LAMBDAS } },
  async figure(lab, { lambda, seed }) {
    const setup = paperSetup(SPIKES, seed);
    const [start, ...traced] = await lab.trace(setup, { method: 'fista', iterations: LAYERS, lambda });
    const [short, long] = [await scoresOverLambda(lab, setup, LAYERS), await scoresOverLambda(lab, setup, LONG)];
    return {
      pictures: traced.map(({ estimate, psnr }, l) => glow(`Layer ${l + 1}`, estimate, 100, { note: decibels(psnr) })),
      plots: [
        {
          label: 'PSNR at each λ, in dB',
          x: LAMBDAS,
          xAxis: { label: 'λ', log: true },
          yAxis: { range: [22, 42] },
          marker: lambda,
          sets: 'lambda',
          series: [
            curve('fista', `${LONG} iterations`, long),
            main(`${LAYERS} layers`, short, { secret: true }),
            curve(
              'blurred',
              'A black picture',
              LAMBDAS.map(() => start.psnr),
            ),
          ],
        },
      ],
      facts: { black: start.psnr, short: Math.max(...short), long: Math.max(...long) },
    };
  },
  question: `This network has one setting, λ. With the best one, can its ${LAYERS} layers match ${LONG} iterations?`,
  options: ['Yes', 'Nearly: within 2 dB', 'No: not half of the gain'],
  answer: 2,
  change: { lambda: 6 },
  check: (_, { black, short, long }) => short - black < (long - black) / 2,
  explain: (_, { black, short, long }) =>
    `At best it reaches ${decibels(short)}, against ${decibels(long)}; a black picture scores ${decibels(black)}. But now that it is a network, nothing obliges its layers to be alike, or $\\psi$ to be a soft threshold.`,
  invitation: 'Try each λ. A large one clears the background early, and dims the spikes.',
});

const SHAPED_LAYERS = 12;

const shape = step({
  id: 'shape',
  title: 'Shape the activation',
  text: 'The soft threshold takes $\\lambda$ off every spike in every layer. **BD²N²** builds its activation from five smooth terms instead, with free coefficients $c_k$. They can keep the dead zone that removes noise, and still let large values pass whole.',
  equation: String.raw`\psi(u) = \sum_{k=1}^{5} c_k\, u\, e^{-(k-1) u^2 / 2\tau^2}`,
  knobs: {
    activation: { kind: 'choice', label: 'Activation', start: 'Soft', options: ['Soft', 'Shaped'] },
    lambda: { kind: 'slider', label: 'Dead zone', start: 8, stops: evenly(1, 16) },
    reach: { kind: 'slider', label: 'Width τ', unit: 'dead zones', start: 2, stops: evenly(1, 12, 0.5) },
  },
  async figure(lab, { activation, lambda, reach, seed }) {
    const setup = paperSetup(SPIKES, seed);
    const soft = { method: 'fista', iterations: SHAPED_LAYERS, lambda } as const;
    const solver = activation === 'Soft' ? soft : { ...soft, reach };
    const [{ truth, observed }, found] = await Promise.all([lab.expose(setup), lab.restore(setup, solver)]);
    const [ghost, psi] = await Promise.all([soft, solver].map((one) => lab.activate(setup, one, 0, INPUTS)));
    const marks = [{ shape: 'row', y: ROW } as const];
    return {
      pictures: [
        glow('Scene', truth, 255, { marks }),
        glow('Frame', observed, 60),
        result('bd2n2', found, { title: `${SHAPED_LAYERS} layers`, marks }),
      ],
      plots: [
        {
          label: 'The activation',
          ...ACTIVATION,
          xAxis: { ...ACTIVATION.xAxis, range: [0, 60] },
          yAxis: { range: [0, 60] },
          series: [curve('blurred', 'No change', INPUTS), curve('fista', 'Soft', ghost), curve('bd2n2', 'In use', psi)],
        },
        rowPlot(truth, ROW, [curve('bd2n2', 'Estimate', rowOf(found.estimate, ROW))], { yAxis: { range: [0, 260] } }),
      ],
      facts: {
        psnr: found.psnr,
        height: mean(SPIKES.map((spike) => valueAt(found.estimate, spike) / spike.brightness)),
      },
    };
  },
  question: 'Let large values pass whole, with the same dead zone. What happens to the result?',
  options: ['It improves: the spikes grow', 'It worsens: the noise returns', 'Nothing much'],
  answer: 0,
  change: { activation: 'Shaped' },
  check: (before, after) => after.psnr > before.psnr + 2 && after.height > before.height,
  explain: (before, after) =>
    `The spikes grow from ${percent(before.height)} of their true height to ${percent(after.height)}, and the score from ${decibels(before.psnr)} to ${decibels(after.psnr)}. A new activation amounts to a new prior: one that minds how many spikes there are more than how bright.`,
  invitation: 'Tune both sliders for the best score.',
});

const TAU = 16;
const WHOLE: Curve = { threshold: TAU, coefficients: [1, 0, 0, 0, 0] };
/** Zero at the first of its handles, and whole from the third on. */
const DEAD_ZONE = [0, 0.3].reduce((curve, share, i) => withHandle(curve, i, share * handlesOf(curve)[i]), WHOLE);

const byHand = step({
  id: 'by-hand',
  title: 'Train it by hand',
  text: `Five coefficients are as good as five points that the curve must pass through. Here they are handles, and all ${SHAPED_LAYERS} layers share the curve. The result has the frame’s colours, to show faint light. Training is nothing more than moving such handles until the score stops rising.`,
  knobs: { curve: { kind: 'curve', label: 'Activation', start: DEAD_ZONE, ghost: 8 } },
  async figure(lab, { curve, seed }) {
    const setup = paperSetup(SPIKES, seed);
    const { truth, observed } = await lab.expose(setup);
    const found = await lab.restore(setup, { method: 'fista', iterations: SHAPED_LAYERS, curve });
    const strays = falseSpikes(found.estimate, SPIKES, PAPER.noise).length;
    return {
      pictures: [
        glow('Scene', truth, 255),
        glow('Frame', observed, 60),
        result('bd2n2', found, {
          title: `${SHAPED_LAYERS} layers`,
          range: [0, 60],
          note: `${decibels(found.psnr)}; false pixels: ${strays}`,
        }),
      ],
      facts: { psnr: found.psnr, strays },
    };
  },
  question: 'If passing large values whole is good, why not pass them all? Make the curve a straight line.',
  options: ['Better still: nothing is lost', 'The spikes vanish', 'Noise fills the background'],
  answer: 2,
  change: { curve: WHOLE },
  check: (before, after) => after.strays > 10 * before.strays + 20 && after.psnr < before.psnr,
  explain: (before, after) =>
    `False pixels brighter than the noise go from ${before.strays} to ${after.strays}, and the score from ${decibels(before.psnr)} to ${decibels(after.psnr)}. The bend **is** the prior. Without it, all that the layers know is that light is positive.`,
  invitation: 'Drag the handles, and beat the score that you started from. Now imagine a curve for every layer.',
});

const train = step({
  id: 'train',
  title: 'Let it learn',
  text: `Give each of ${LAYERS} layers its own activation, step and momentum. Then show the network simulated frames whose scenes are known, and change those numbers to lessen its error. The training happens now, in your browser, and never sees the scene on the right.`,
  equation: String.raw`\min_{c,\,\tau,\,\eta,\,\beta}\; \sum_{\text{examples}} \| x^{(${LAYERS})} - x_{\text{true}} \|^2`,
  knobs: { steps: { kind: 'slider', label: 'Training step', start: 0, stops: evenly(0, TRAINING_STEPS), plays: true } },
  async figure(lab, { steps, seed }) {
    const setup = paperSetup(SPIKES, seed);
    // The untrained network need not wait for the training.
    const course = { ...PAPER, layers: LAYERS, steps: steps && TRAINING_STEPS, seed };
    const networks = (await lab.train(course)).slice(0, steps + 1);
    const results = await Promise.all(networks.map((network) => lab.restore(setup, { method: 'bd2n2', network })));
    const scores = await scoresOverLambda(lab, setup, LONG);
    const best = Math.max(...scores);
    const fista = await lab.restore(setup, {
      method: 'fista',
      iterations: LONG,
      lambda: LAMBDAS[scores.indexOf(best)],
    });
    const shown = [0, LAYERS / 2 - 1, LAYERS - 1];
    const curves = await Promise.all(
      shown.map((l) => lab.activate(setup, { method: 'bd2n2', network: networks[steps] }, l, INPUTS)),
    );
    return {
      pictures: [
        glow('Scene', (await lab.expose(setup)).truth, 255),
        result('fista', fista, { title: `FISTA, ${LONG} iterations` }),
        result('bd2n2', results[steps], { title: `BD²N², ${LAYERS} layers` }),
      ],
      plots: [
        {
          label: 'The activations',
          ...ACTIVATION,
          series: shown.map((l, i) => curve('bd2n2', `Layer ${l + 1}`, curves[i], { dash: [[2, 3], [7, 3], []][i] })),
        },
        {
          label: 'PSNR on this scene, in dB',
          x: evenly(0, TRAINING_STEPS),
          xAxis: { label: 'Training step', whole: true },
          yAxis: { range: [25, 45] },
          marker: steps,
          sets: 'steps',
          series: [
            curve(
              'bd2n2',
              'BD²N²',
              evenly(0, TRAINING_STEPS).map((taken) => results[taken]?.psnr ?? null),
            ),
            curve('bd2n2', 'Now', [results[steps].psnr], { x: [steps], shape: 'points', width: 8 }),
            curve('fista', 'FISTA', Array(TRAINING_STEPS + 1).fill(best)),
          ],
        },
      ],
      facts: { learned: results[steps].psnr, fista: best },
    };
  },
  question: `After ${TRAINING_STEPS} steps of training, how do ${LAYERS} layers compare with FISTA’s ${LONG} iterations at its best λ?`,
  options: ['Still well behind', 'Level: FISTA is the limit', 'Ahead'],
  answer: 2,
  change: { steps: TRAINING_STEPS },
  check: (before, after) => before.learned < before.fista && after.learned > after.fista + 1,
  explain: (before, after) =>
    `From ${decibels(before.learned)} it climbs to ${decibels(after.learned)}, past FISTA’s ${decibels(after.fista)}. FISTA finds the cheapest scene under a prior that we guessed. The network was asked for the true scene, and has learnt how bright and how rare spikes are.`,
  invitation: 'Play the training, and watch the layers take on different jobs.',
});

const SHIPPED_LAYERS = 20;

function setbacksOf(layers: Restored[]): number {
  return layers.filter(({ psnr }, l) => l > 0 && psnr < layers[l - 1].psnr).length;
}

const depth = step({
  id: 'depth',
  title: 'Inside a trained network',
  text: `This is the network of ${SHIPPED_LAYERS} layers that the Spikes sample uses. Because it is an unrolled solver, the output of every layer is a picture that we can look at and score.`,
  knobs: {
    spikes: spikesKnob(),
    layer: { kind: 'slider', label: 'Layer', start: 1, stops: evenly(1, SHIPPED_LAYERS), plays: true },
  },
  async figure(lab, { spikes, layer, seed }) {
    const setup = paperSetup(spikes, seed);
    const network = { method: 'bd2n2', network: 'spikes' } as const;
    const learned = await lab.trace(setup, network);
    const fista = await lab.trace(setup, { method: 'fista', iterations: SHIPPED_LAYERS });
    const scores = learned.map(({ psnr }) => psnr);
    return {
      pictures: [
        editableScene((await lab.expose(setup)).truth),
        result('fista', fista[layer]),
        result('bd2n2', learned[layer]),
      ],
      plots: [
        {
          label: `The activation of layer ${layer}`,
          ...ACTIVATION,
          series: [
            curve('blurred', 'No change', INPUTS),
            curve('bd2n2', 'BD²N²', await lab.activate(setup, network, layer - 1, INPUTS)),
          ],
        },
        {
          label: 'PSNR after each layer, in dB',
          x: evenly(0, SHIPPED_LAYERS),
          xAxis: { label: 'Layer', whole: true },
          marker: layer,
          sets: 'layer',
          series: [
            curve(
              'fista',
              'FISTA',
              fista.map(({ psnr }) => psnr),
            ),
            curve('bd2n2', 'BD²N²', scores, { secret: true }),
          ],
        },
      ],
      facts: {
        layers: scores.length - 1,
        setbacks: setbacksOf(learned),
        fistaSetbacks: setbacksOf(fista),
        last: scores[layer],
        fista: fista[layer].psnr,
      },
    };
  },
  question: 'Each of these FISTA iterations improves on the one before. Does each trained layer?',
  options: ['Yes, by even amounts', 'No, some make it worse', 'Yes, but the first does nearly all'],
  answer: 1,
  change: { layer: SHIPPED_LAYERS },
  check: (_, after) =>
    after.layers === SHIPPED_LAYERS && after.setbacks > 1 && after.fistaSetbacks === 0 && after.last > after.fista,
  explain: (_, after) =>
    `${after.setbacks} of the layers lower the score, on the way to ${decibels(after.last)}. Training judges only the last layer, so the others are free to overshoot. Unlike a solver, a trained network cannot be stopped early or run for longer.`,
  invitation: 'Play the layers. The Unroll workspace opens each of them further.',
});

export const unrolling: Lesson = {
  id: 'unrolling',
  name: 'Unrolling',
  title: 'Iterations become layers',
  steps: [layers, shape, byHand, train, depth],
};
