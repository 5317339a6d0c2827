import { type Lesson, step } from '../lesson.ts';
import { softThreshold } from './activation.ts';
import { about, decibels, peakOf, rowOf } from './measures.ts';
import { curve, editableScene, glow, main, other, result, rowPlot, signed } from './parts.ts';
import { evenly, paperSetup, ROW, SIDE, SPIKES, spikesKnob } from './scenes.ts';

const TRAINED = { method: 'drnn', network: 'spikes' } as const;
/** These leave a corner of the frame empty. */
const FEW_SPIKES = SPIKES.filter(({ x, y }) => x < 20 && y > 10);

const patch = step({
  id: 'patch',
  title: 'A network that knows no optics',
  text: '**DRNN** takes the other road. It has no $H$ inside it, and learns all its weights from examples. It reads a small patch of the frame, passes it through layers of hidden units, and writes the sharp block at its centre. Sliding the patch restores the whole frame.',
  knobs: { centre: { kind: 'pixel', label: 'Patch', start: { x: 14, y: 25 }, side: SIDE } },
  async figure(lab, { centre, seed }) {
    const setup = paperSetup(FEW_SPIKES, seed);
    const [{ observed }, found] = await Promise.all([lab.expose(setup), lab.restore(setup, TRAINED)]);
    const { stages, at } = await lab.inspect(setup, TRAINED, centre);
    const [input, hidden, block] = [stages[0], stages.slice(1, -1), stages[stages.length - 1]];
    const active = hidden.map(({ values }) => values.filter((value) => value !== 0).length);
    return {
      pictures: [
        glow('Frame', observed, 60, { edits: 'centre', marks: [{ shape: 'box', side: input.width, ...at }] }),
        glow('Patch', input, 60, { note: `${input.width} × ${input.width} pixels` }),
        ...hidden.map((units, l) =>
          signed(`Hidden layer ${l + 1}`, units, 60, { note: `${active[l]} of ${units.values.length} units active` }),
        ),
        glow('Block', block, 255, { note: `Peak ${about(peakOf(block), peakOf(block) < 1 ? 1 : 3)}` }),
        result('drnn', found, { marks: [{ shape: 'box', side: block.width, ...at }] }),
      ],
      facts: { first: active[0], last: active[active.length - 1], units: hidden[0].values.length, peak: peakOf(block) },
    };
  },
  question: 'Move the patch to where there is only noise. How many units of the last hidden layer still respond?',
  options: ['None, or nearly', 'About as many, more weakly', 'All: noise has every frequency'],
  answer: 0,
  change: { centre: { x: 25, y: 6 } },
  check: (before, after) => before.last > 10 && after.last <= 4 && after.first > 10,
  explain: (before, after) =>
    `On the spike ${before.last} of its ${before.units} units were active, and now ${after.last} are. The first layer does respond to the noise, with ${after.first} units, but it dies on the way. A silent unit is **exactly** zero, which should remind you of something.`,
  invitation: 'Drag the patch across a spike, and watch it travel through the block.',
});

const INPUTS = evenly(-4, 4, 0.05);

const unit = step({
  id: 'unit',
  title: 'The dual-pathway unit',
  text: 'An ordinary rectifier passes only positive inputs, so it takes two of them to treat bright and dark alike. DRNN’s unit has both pathways in one, with a shared offset $t$ that is learnt.',
  equation: String.raw`g(u) = \max(0,\, u + t) - \max(0,\, -u + t)`,
  noiseless: true,
  knobs: { t: { kind: 'slider', label: 'Offset t', start: 1, stops: evenly(-2.5, 2.5, 0.1) } },
  async figure(lab, { t }) {
    const [g, soft] = await Promise.all([lab.dualPathway(t, INPUTS), softThreshold(lab, Math.abs(t), INPUTS)]);
    const axes = { x: INPUTS, xAxis: { label: 'Input u' }, yAxis: { range: [-5, 5] } } as const;
    return {
      plots: [
        {
          label: 'The two pathways',
          ...axes,
          series: [
            main(
              'max(0, u + t)',
              INPUTS.map((u) => Math.max(0, u + t)),
            ),
            other(
              '−max(0, −u + t)',
              INPUTS.map((u) => -Math.max(0, t - u)),
            ),
          ],
        },
        {
          label: 'Their sum',
          ...axes,
          series: [
            curve('drnn', 'g(u)', g, { dash: [], width: 4 }),
            curve('fista', 'ISTA’s soft threshold at |t|', soft, { secret: true, colour: 'truth', dash: [4, 4] }),
          ],
        },
      ],
      facts: { gap: Math.max(...g.map((value, i) => Math.abs(value - soft[i]))) },
    };
  },
  question: 'Make t negative, so that the pathways part. What curve is g then?',
  options: ['A straight line', 'A step', 'The soft threshold'],
  answer: 2,
  change: { t: -1 },
  check: (before, after) => before.gap > 1 && after.gap < 1e-6,
  explain: (_, { gap }) =>
    `DRNN’s shader and ISTA’s differ here by ${about(gap)}. One paper starts from Bayes’ rule and the other from rectifiers, and both arrive at layers of **a linear map, then a soft threshold**. They differ in what they learn: BD²N² the activation, and DRNN the weights.`,
  invitation: 'Stop at t = 0. What is a whole network of such units?',
});

const linear = step({
  id: 'linear',
  title: 'What the thresholds buy',
  text: 'With every $t$ at zero, each unit is a straight line, and the whole network collapses into one linear filter, however deep it is. DRNN’s training starts from the best such filter, which is Wiener’s.',
  knobs: {
    spikes: spikesKnob(),
    bend: { kind: 'slider', label: 'Every t, times', start: 1, stops: evenly(0, 2, 0.05) },
  },
  async figure(lab, { spikes, bend, seed }) {
    const setup = paperSetup(spikes, seed);
    const { truth } = await lab.expose(setup);
    const filter = await lab.restore(setup, { method: 'drnn', network: 'linear' });
    const found = await lab.restore(setup, { ...TRAINED, bend });
    const marks = [{ shape: 'row', y: ROW } as const];
    return {
      pictures: [
        editableScene(truth, { marks }),
        result('wiener', filter, { title: 'Best linear filter', marks }),
        result('drnn', found, { marks, secret: true }),
      ],
      plots: [
        rowPlot(truth, ROW, [
          curve('wiener', 'Linear', rowOf(filter.estimate, ROW)),
          curve('drnn', 'DRNN', rowOf(found.estimate, ROW), { secret: true }),
        ]),
      ],
      facts: { linear: filter.psnr, trained: found.psnr },
    };
  },
  question: 'How much does the trained network, with its thresholds, gain over that filter?',
  options: ['About 1 dB', 'About 5 dB', 'More than 10 dB'],
  answer: 2,
  check: (_, { linear, trained }) => trained > linear + 10,
  explain: (_, { linear, trained }) =>
    `It goes from ${decibels(linear)} to ${decibels(trained)}. A filter must treat a spike and the noise beside it alike. Thresholds let the network decide which is which, and so rebuild frequencies that lie under the noise.`,
  invitation: 'Lower the thresholds and noise floods in. Raise them and the faint spikes go.',
});

export const drnn: Lesson = { id: 'drnn', name: 'DRNN', title: 'Learning the weights', steps: [patch, unit, linear] };
