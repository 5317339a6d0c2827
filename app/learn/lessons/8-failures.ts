import type { Psf } from '../../../src/core/psf.ts';
import type { Plane } from '../../../src/core/stack.ts';
import { mean, psnr } from '../../../src/core/statistics.ts';
import type { Exposure, Restored, Setup } from '../../../src/engine/learn/api.ts';
import { type Lesson, type Picture, step } from '../lesson.ts';
import { about, decibels, falseSpikes, lightAround, minus, peakOf, percent, rmsOf, rowOf } from './measures.ts';
import { backdrop, curve, editableScene, glow, main, marked, other, photo, result } from './parts.ts';
import {
  drawnPsf,
  evenly,
  gaussian,
  HOOK,
  PAPER,
  paperSetup,
  ROW,
  SIDE,
  SPIKES,
  spikesAt,
  spikesKnob,
} from './scenes.ts';

const FOR_IMAGES = { method: 'bd2n2', network: 'images' } as const;
const FOR_SPIKES = { method: 'bd2n2', network: 'spikes' } as const;
const SIGMA = 1.5;
const PSF_SIZE = 13;

function photographer(psf: Psf, noise: number, seed: number): Setup {
  return { subject: { kind: 'picture', name: 'photographer' }, psf, noise, seed };
}

function scoreOf({ observed, truth }: Exposure): number {
  return psnr(rmsOf(minus(observed, truth)) ** 2, 255);
}

function framePhoto(exposure: Exposure): Picture {
  return photo('Frame', exposure.observed, { note: `PSNR ${decibels(scoreOf(exposure))}` });
}

function restoredPhoto(title: string, { estimate, psnr }: Restored, more?: Partial<Picture>): Picture {
  return photo(title, estimate, { note: `PSNR ${decibels(psnr)}`, ...more });
}

const width = step({
  id: 'width',
  title: 'The wrong width',
  text: 'So far every method was told the true PSF. In practice it is measured or guessed. Here BD²N² restores one frame twice: once with a PSF that is too narrow, and once with one too wide by as much.',
  knobs: { error: { kind: 'slider', label: 'Error in σ', unit: '%', start: 0, stops: evenly(0, 50, 5) } },
  async figure(lab, { error, seed }) {
    const setup = photographer(gaussian(SIGMA, PSF_SIZE), 1, seed);
    const exposure = await lab.expose(setup);
    const told = [-1, 1].map((side) => SIGMA * (1 + (side * error) / 100));
    const [narrow, wide] = await Promise.all(
      told.map((sigma) => lab.restore(setup, { ...FOR_IMAGES, psf: gaussian(sigma, PSF_SIZE) })),
    );
    const marks = [{ shape: 'row', y: 62 } as const];
    const along = ({ estimate }: Restored): number[] => rowOf(estimate, marks[0].y);
    return {
      pictures: [
        framePhoto(exposure),
        restoredPhoto(`Narrow: σ ${about(told[0], 3)}`, narrow, { marks }),
        restoredPhoto(`Wide: σ ${about(told[1], 3)}`, wide, { marks }),
      ],
      plots: [
        {
          label: 'Along the dashed row',
          x: evenly(0, exposure.truth.width - 1),
          xAxis: { label: 'Pixel', whole: true },
          series: [
            backdrop('Scene', rowOf(exposure.truth, marks[0].y)),
            main('Narrow', along(narrow)),
            other('Wide', along(wide)),
          ],
        },
      ],
      facts: { frame: scoreOf(exposure), narrow: narrow.psnr, wide: wide.psnr },
    };
  },
  question: 'Get the width wrong by 30%. Which way does more harm?',
  options: ['Too narrow', 'Too wide', 'Both do the same'],
  answer: 1,
  change: { error: 30 },
  check: (_, { frame, narrow, wide }) => wide < frame && narrow > frame,
  explain: (before, after) =>
    `From ${decibels(before.wide)}, too narrow falls to ${decibels(after.narrow)} and merely leaves some blur. Too wide falls to ${decibels(after.wide)}, worse than the frame: it undoes blur that was never there, and every edge **rings**. When in doubt, guess narrow.`,
  invitation: 'At what error do the halos first show? They can pass for membranes.',
});

const path = step({
  id: 'path',
  title: 'The wrong shape',
  text: 'This camera shook, and a star in the same shot shows how. The drawing is what Wiener’s filter is told. It has the long stroke right, and lacks the short one.',
  knobs: { sketch: { kind: 'sketch', label: 'Your PSF', start: { ...HOOK, strokes: [HOOK.strokes[0].slice(0, 2)] } } },
  async figure(lab, { sketch, seed }) {
    const setup = photographer(drawnPsf(HOOK), 1, seed);
    const middle = HOOK.size >> 1;
    const star = await lab.expose({
      ...setup,
      noise: 0,
      subject: { kind: 'spikes', side: HOOK.size, spikes: spikesAt([middle, middle, 255]) },
    });
    const exposure = await lab.expose(setup);
    const wiener = { method: 'wiener', balance: 0.003 } as const;
    const [right, drawn] = await Promise.all([
      lab.restore(setup, wiener),
      lab.restore(setup, { ...wiener, psf: drawnPsf(sketch) }),
    ]);
    return {
      pictures: [
        glow('The star', star.blurred, Math.ceil(peakOf(star.blurred))),
        framePhoto(exposure),
        restoredPhoto('With your PSF', drawn, { secret: true }),
        restoredPhoto('With the true PSF', right),
      ],
      facts: { frame: scoreOf(exposure), right: right.psnr, drawn: drawn.psnr },
    };
  },
  question: 'More than half of the path is right. How good is the result?',
  options: ['Nearly as good as with the true PSF', 'Halfway there', 'Worse than the blurred frame'],
  answer: 2,
  check: (_, { frame, drawn, right }) => drawn < frame && right > frame + 5,
  explain: (_, { frame, drawn, right }) =>
    `It scores ${decibels(drawn)}, where the frame has ${decibels(frame)} and the true PSF gives ${decibels(right)}. The filter amplifies most the frequencies that it believes were lost, so any that survived come back as **ghosts** of the edges.`,
  invitation: 'Draw the missing stroke, up from the right end. How near to the true score can you get?',
});

const STEPS = 40;

const stride = step({
  id: 'stride',
  title: 'Too large a step',
  text: 'ISTA is slow, so why not take longer steps? The usual step is $\\eta = 1/L$, where $L$ is the most by which $H^\\top H$ can amplify anything. On a photograph the threshold acts on wavelet details, and the rest is as before.',
  equation: String.raw`u = x + \eta\, H^\top (y - Hx)`,
  knobs: {
    stride: { kind: 'slider', label: 'Step η', unit: '/ L', start: 1.8, stops: evenly(0.2, 2.6, 0.1) },
    iteration: { kind: 'slider', label: 'Iteration', start: STEPS, stops: evenly(0, STEPS), plays: true },
  },
  async figure(lab, { stride, iteration, seed }) {
    const setup = photographer(gaussian(SIGMA, PSF_SIZE), 1, seed);
    const ista = { method: 'ista', iterations: STEPS } as const;
    const [usual, bold] = await Promise.all([lab.trace(setup, ista), lab.trace(setup, { ...ista, stride })]);
    const left = (layers: Restored[]): number[] => layers.map(({ residual }) => rmsOf(residual));
    return {
      pictures: [
        framePhoto(await lab.expose(setup)),
        restoredPhoto('The usual step', usual[iteration], { method: 'ista' }),
        restoredPhoto(`${stride} times as long`, bold[iteration]),
      ],
      plots: [
        {
          label: 'The residual’s root mean square',
          x: evenly(0, STEPS),
          xAxis: { label: 'Iteration', whole: true },
          yAxis: { log: true },
          marker: iteration,
          sets: 'iteration',
          series: [curve('ista', 'The usual step', left(usual)), main(`${stride} times as long`, left(bold))],
        },
      ],
      facts: { usual: usual[STEPS].psnr, bold: bold[STEPS].psnr, growth: left(bold)[STEPS] / left(bold)[STEPS - 1] },
    };
  },
  question: 'A step 1.8 times as long does better than the usual one. What about 2.3 times?',
  options: ['It blows up', 'A little worse', 'Better still'],
  answer: 0,
  change: { stride: 2.3 },
  check: (before, after) => before.bold > before.usual && after.bold < 0 && after.growth > 1.1,
  explain: (before, after) =>
    `The score goes from ${decibels(before.bold)} to ${decibels(after.bold)}. Beyond $2/L$, a step overshoots the smoothest part of the error by more than the error itself. It flips sign and grows, here ${after.growth.toFixed(2)} times in each iteration.`,
  invitation: 'Play it. For a while all looks well.',
});

/** Fainter false pixels are lost in the rounding of any display. */
const VISIBLE = 20;

const noise = step({
  id: 'noise',
  title: 'The wrong noise',
  text: `A network’s thresholds are set for the noise that it was trained on, here a deviation of ${PAPER.noise}. FISTA’s λ follows the true noise, for comparison. False spikes brighter than ${VISIBLE} are ringed.`,
  knobs: {
    spikes: spikesKnob(),
    noise: { kind: 'slider', label: 'Noise', start: PAPER.noise, stops: evenly(1, 20) },
  },
  async figure(lab, { spikes, noise, seed }) {
    const setup = paperSetup(spikes, seed, noise);
    const { truth, observed } = await lab.expose(setup);
    const [network, fista] = await Promise.all([
      lab.restore(setup, FOR_SPIKES),
      lab.restore(setup, { method: 'fista', iterations: 100 }),
    ]);
    const [invented, fistas] = [network, fista].map(({ estimate }) => falseSpikes(estimate, spikes, VISIBLE));
    const ringed = (strays: typeof invented) => ({
      marks: marked('ring', strays),
      note: `False spikes: ${strays.length}`,
    });
    return {
      pictures: [
        editableScene(truth),
        glow('Frame', observed, 60),
        result('bd2n2', network, ringed(invented)),
        result('fista', fista, ringed(fistas)),
      ],
      facts: {
        network: invented.length,
        fista: fistas.length,
        lost: spikes.filter((spike) => lightAround(fista.estimate, spike) < VISIBLE).length,
      },
    };
  },
  question: 'Triple the noise, without training again. What does the network show?',
  options: ['The true spikes, blurrier', 'Sharp spikes that are not there', 'Fewer spikes'],
  answer: 1,
  change: { noise: 3 * PAPER.noise },
  check: (before, after) => before.network <= 1 && after.network >= 10 && after.network > 2 * after.fista,
  explain: (before, after) =>
    `Its false spikes go from ${before.network} to ${after.network}, while FISTA has ${after.fista}, and gives up ${after.lost} of the true ones for that. In the network’s training, a bump that large was always a source. Nothing in the result looks noisy, so nothing warns you. That is why Compare says when a model was made for other noise.`,
  invitation: 'How much more noise than in its training does it forgive?',
});

const kind = step({
  id: 'kind',
  title: 'The wrong kind of image',
  text: 'Both of these networks are BD²N², and both are right about the PSF and the noise. One learnt from photographs. The other learnt from spikes, and is far the better of the two on them.',
  knobs: { subject: { kind: 'choice', label: 'Scene', start: 'Spikes', options: ['Spikes', 'Photographer', 'Cat'] } },
  async figure(lab, { subject, seed }) {
    const setup: Setup =
      subject === 'Spikes'
        ? paperSetup(SPIKES, seed)
        : { subject: { kind: 'picture', name: subject === 'Cat' ? 'cat' : 'photographer' }, ...PAPER, seed };
    const exposure = await lab.expose(setup);
    const [images, spikes] = await Promise.all([lab.restore(setup, FOR_IMAGES), lab.restore(setup, FOR_SPIKES)]);
    return {
      pictures: [
        photo('Scene', exposure.truth),
        framePhoto(exposure),
        restoredPhoto('Trained on photographs', images),
        restoredPhoto('Trained on spikes', spikes),
      ],
      facts: { frame: scoreOf(exposure), images: images.psnr, spikes: spikes.psnr },
    };
  },
  question: 'Give them a photograph, under the same blur. What does the network for spikes make of it?',
  options: ['A fair picture: blur is blur', 'The frame, still blurred', 'Nothing like the scene'],
  answer: 2,
  change: { subject: 'Photographer' },
  check: (before, after) => before.spikes > before.images + 5 && after.images > after.frame && after.spikes < 10,
  explain: (before, after) =>
    `It goes from winning by ${decibels(before.spikes - before.images)} to a score of ${decibels(after.spikes)}, far below the frame’s ${decibels(after.frame)}. It never met light that is everywhere, and nothing in training said what to do with it. **A method is its prior**, whether someone wrote it down or not.`,
  invitation: 'Go back to the spikes. The network for photographs fails there too, but more quietly.',
});

const FILAMENT = evenly(3, SIDE - 4);

const invention = step({
  id: 'invention',
  title: 'Invented detail',
  text: 'This scene is a faint and perfectly even filament. It is photographed twice, with different noise, and both frames go to a network for spikes.',
  knobs: {
    brightness: { kind: 'slider', label: 'Brightness', start: 50, stops: evenly(10, 250, 10) },
    method: { kind: 'choice', label: 'Method', start: 'BD²N²', options: ['BD²N²', 'DRNN', 'FISTA'] },
  },
  async figure(lab, { brightness, method, seed }) {
    const spikes = FILAMENT.map((x) => ({ x, y: ROW, brightness }));
    const setups = [seed, -seed - 1].map((one) => paperSetup(spikes, one));
    const solver =
      method === 'FISTA'
        ? ({ method: 'fista', iterations: 100 } as const)
        : method === 'DRNN'
          ? ({ method: 'drnn', network: 'spikes' } as const)
          : FOR_SPIKES;
    const { truth, observed } = await lab.expose(setups[0]);
    const [first, second] = await Promise.all(setups.map((setup) => lab.restore(setup, solver)));
    const top = Math.max(150, 2 * brightness);
    const beadsOf = ({ estimate }: { estimate: Plane }): number[] =>
      FILAMENT.filter((x) => rowOf(estimate, ROW)[x] > 1.5 * brightness);
    const beads = beadsOf(first);
    const residual = rmsOf(first.residual);
    return {
      pictures: [
        glow('Scene', truth, top),
        glow('First frame', observed, Math.max(40, brightness / 2)),
        glow('First result', first.estimate, top, {
          secret: true,
          note: `Residual ${about(residual)}; noise ${PAPER.noise}`,
        }),
        glow('Second result', second.estimate, top, { secret: true }),
      ],
      plots: [
        {
          label: 'Along the filament',
          x: evenly(0, SIDE - 1),
          xAxis: { label: 'Pixel', whole: true },
          series: [
            backdrop('Scene', rowOf(truth, ROW)),
            main('First result', rowOf(first.estimate, ROW), { secret: true }),
            other('Second result', rowOf(second.estimate, ROW), { secret: true }),
          ],
        },
      ],
      facts: {
        beads: beads.length,
        others: beadsOf(second).length,
        shared: beads.filter((x) => beadsOf(second).includes(x)).length,
        dark: mean(FILAMENT.map((x) => Number(rowOf(first.estimate, ROW)[x] < brightness / 4))),
        residual,
      },
    };
  },
  question: 'What will the results show?',
  options: ['Beads, in different places each time', 'The filament, sharp and even', 'Nothing: it holds no spikes'],
  answer: 0,
  check: (_, { beads, others, shared, dark, residual }) =>
    Math.min(beads, others) >= 3 && shared < beads && dark > 0.1 && residual < 1.15 * PAPER.noise,
  explain: (_, { beads, shared, dark, residual }) =>
    `The first has ${beads} crisp beads, with ${percent(dark)} of the filament dark, and the second repeats only ${shared} of them. Its residual of ${about(residual)} is about the noise, so the data does not object. **Sharp is not the same as true.** Trust what repeats in a new frame, and under another prior.`,
  invitation: 'Try the other methods and other seeds. Would you have published the beads?',
});

export const failures: Lesson = {
  id: 'failures',
  name: 'Failures',
  title: 'How it goes wrong',
  steps: [width, path, stride, noise, kind, invention],
};
