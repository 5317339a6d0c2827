import { psnr } from '../../../src/core/statistics.ts';
import type { LearnApi, Setup } from '../../../src/engine/learn/api.ts';
import { type Figure, type Lesson, step } from '../lesson.ts';
import { about, decibels, minus, percent, placeOfMost, rmsOf, rowOf } from './measures.ts';
import { backdrop, curve, main, other, photo } from './parts.ts';
import { evenly, gaussian, spikesAt } from './scenes.ts';

const SIGMA = 1.1;
const PSF_SIZE = 13;
const STRIPES_SIDE = 64;
const FREQUENCY = { label: 'Frequency, cycles to a pixel' };
const widthKnob = {
  kind: 'slider' as const,
  label: 'PSF width σ',
  unit: 'px',
  start: SIGMA,
  stops: evenly(0.6, 1.5, 0.1),
};

/** The border keeps all the light in the frame, so that the transfer function is the whole story. */
function photographer(sigma: number, noise: number, seed: number): Setup {
  const subject = { kind: 'picture', name: 'photographer', border: PSF_SIZE >> 1 } as const;
  return { subject, psf: gaussian(sigma, PSF_SIZE), noise, seed };
}

const stripes = step({
  id: 'stripes',
  title: 'Blur, one frequency at a time',
  text: 'Any picture is a sum of waves. Blur leaves a wave a wave, and only lowers its contrast. The share that survives at frequency $f$ is the **transfer function** $H(f)$, so in the frequency domain convolution is a plain product.',
  equation: String.raw`\term{y}{Y(f)} = H(f)\, \term{x}{X(f)}`,
  noiseless: true,
  knobs: {
    period: { kind: 'slider', label: 'Period', unit: 'px', start: 16, stops: [2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32] },
    sigma: widthKnob,
  },
  async figure(lab, { period, sigma, seed }) {
    const [side, camera] = [STRIPES_SIDE, { psf: gaussian(sigma, PSF_SIZE), noise: 0, seed }];
    const { truth, blurred } = await lab.expose({ subject: { kind: 'stripes', side, period }, ...camera });
    const point = await lab.expose({ subject: { kind: 'spikes', side, spikes: spikesAt([32, 32, 1]) }, ...camera });
    const { frequencies, amplitudes } = await lab.spectrum(point.blurred);
    // A crest lies on the middle pixel.
    const kept = (2 * rowOf(blurred, 0)[side / 2]) / 255 - 1;
    return {
      pictures: [
        photo('Stripes', truth, { term: 'x', note: `${about(1 / period)} cycles to a pixel` }),
        photo('Frame', blurred, { term: 'y', note: `${percent(kept)} of the contrast` }),
      ],
      plots: [
        {
          label: 'Across the stripes',
          x: evenly(0, side - 1),
          xAxis: { label: 'Pixel', range: [16, 48] },
          yAxis: { range: [0, 260] },
          series: [curve('blurred', 'Stripes', rowOf(truth, 0)), main('Frame', rowOf(blurred, 0))],
        },
        {
          label: 'The transfer function',
          x: frequencies,
          xAxis: { ...FREQUENCY, range: [0, 0.5] },
          yAxis: { range: [0, 1.05] },
          marker: 1 / period,
          series: [
            main(
              'H(f)',
              amplitudes.map((amplitude) => amplitude / amplitudes[0]),
              { shape: 'area' },
            ),
            { label: 'These stripes', x: [1 / period], values: [kept], colour: 'truth', shape: 'points', width: 8 },
          ],
          secret: true,
        },
      ],
      facts: { kept },
    };
  },
  question: 'These stripes lose about a tenth of their contrast. Make them four times finer. How much do they lose?',
  options: ['Still about a tenth', 'Four times as much: four tenths', 'About three quarters'],
  answer: 2,
  change: { period: 4 },
  check: (before, after) => Math.abs(before.kept - 0.9) < 0.02 && Math.abs(after.kept - 0.25) < 0.05,
  explain: (before, after) =>
    `The loss goes from ${percent(1 - before.kept)} to ${percent(1 - after.kept)}. A Gaussian PSF has a Gaussian transfer function, which falls ever faster. The finest waves all but vanish, though none is quite zero.`,
  invitation: 'Widen the PSF, and watch the transfer function narrow.',
});

async function inverted(lab: LearnApi, setup: Setup): Promise<Figure<Record<'frame' | 'inverse' | 'error', number>>> {
  const { truth, blurred, observed } = await lab.expose(setup);
  const inverse = await lab.restore(setup, { method: 'inverse' });
  const planes = [truth, observed, inverse.estimate, minus(observed, blurred)];
  const [scene, frame, found, noise] = await Promise.all(planes.map((plane) => lab.spectrum(plane)));
  const facts = {
    frame: psnr(rmsOf(minus(observed, truth)) ** 2, 255),
    inverse: inverse.psnr,
    error: rmsOf(minus(inverse.estimate, truth)),
  };
  return {
    pictures: [
      photo('Scene', truth),
      photo('Frame', observed, { term: 'y', note: `PSNR ${decibels(facts.frame)}` }),
      photo('Inverse', inverse.estimate, { term: 'x', note: `PSNR ${decibels(inverse.psnr)}`, secret: true }),
    ],
    plots: [
      {
        label: 'Amplitude at each frequency',
        x: scene.frequencies,
        xAxis: FREQUENCY,
        yAxis: { log: true, range: [0.001, 50_000] },
        series: [
          backdrop('Scene', scene.amplitudes),
          main('Frame', frame.amplitudes),
          other('Inverse', found.amplitudes, { secret: true }),
          ...(setup.noise > 0 ? [curve('blurred', 'Noise', noise.amplitudes)] : []),
        ],
      },
    ],
    facts,
  };
}

const divide = step({
  id: 'divide',
  title: 'Just divide',
  text: 'If blur multiplies each frequency by $H$, dividing by $H$ should undo it. This frame has no noise at all. **PSNR** scores a picture against the truth: each 20 dB more is an error ten times smaller.',
  equation: String.raw`\term{x}{\hat X} = \frac{\term{y}{Y}}{H}`,
  noiseless: true,
  knobs: { sigma: widthKnob },
  figure: (lab, { sigma, seed }) => inverted(lab, photographer(sigma, 0, seed)),
  question: 'How much of the detail comes back?',
  options: [
    'All of it, to within a grey level',
    'The edges, but not the fine texture',
    'None: what is blurred is lost',
  ],
  answer: 0,
  check: (_, after) => after.error < 1,
  explain: (_, after) =>
    `The typical error is ${about(after.error, 1)} grey levels, and the score goes from ${decibels(after.frame)} to ${decibels(after.inverse)}. The fine detail was never gone. It was only very faint.`,
  invitation: 'Widen the PSF until the inverse breaks. What breaks it is the rounding of 32-bit numbers.',
});

const FAINT_NOISE = 0.3;

const amplify = step({
  id: 'amplify',
  title: 'A whisper of noise',
  text: `Noise is added after the blur, so it is as strong at high frequencies as at low ones. Merely rounding a picture to 256 grey levels brings noise of about ${FAINT_NOISE} of a level.`,
  equation: String.raw`\term{x}{\hat X} = \frac{\term{y}{HX + N}}{H} = X + \frac{N}{H}`,
  knobs: {
    noise: {
      kind: 'slider',
      label: 'Noise',
      unit: 'grey levels',
      start: 0,
      stops: [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, FAINT_NOISE, 1, 3],
    },
    sigma: widthKnob,
  },
  async figure(lab, { noise, sigma, seed }) {
    const figure = await inverted(lab, photographer(sigma, noise, seed));
    return { ...figure, pictures: figure.pictures?.map((picture) => ({ ...picture, secret: false })) };
  },
  question: 'Add that much noise, far too little to see in the frame. What does the inverse look like?',
  options: ['The same', 'Sharp, but a little grainy', 'Nothing but noise'],
  answer: 2,
  change: { noise: FAINT_NOISE },
  check: (_, after) => after.error > 255 && Math.abs(FAINT_NOISE - 12 ** -0.5) < 0.02,
  explain: (_, after) =>
    `The error is now ${about(after.error)} grey levels: the noise, ${about(after.error / FAINT_NOISE)} times larger. Where the frame’s curve sinks to the floor of noise, dividing by a tiny $H$ amplifies noise alone. The problem is **ill-posed**.`,
  invitation: 'How little noise can the inverse bear? Does a narrower PSF help?',
});

const BALANCES = [1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3];
const QUIET = 1;

const wiener = step({
  id: 'wiener',
  title: 'Wiener’s compromise',
  text: 'Wiener’s filter divides by $H$ where the signal is strong, and fades out where noise would win. The **balance** $b$ sets where. Too little lets noise in, and too much leaves the blur.',
  equation: String.raw`\term{x}{\hat X} = \frac{H^*}{|H|^2 + b\,|2\pi f|^2}\; \term{y}{Y}`,
  knobs: {
    balance: { kind: 'slider', label: 'Balance b', start: 1e-3, stops: BALANCES },
    noise: { kind: 'slider', label: 'Noise', unit: 'grey levels', start: QUIET, stops: [0.5, QUIET, 2, 4, 8] },
  },
  async figure(lab, { balance, noise, seed }) {
    const setup = photographer(SIGMA, noise, seed);
    const sweep = (of: Setup) => Promise.all(BALANCES.map((balance) => lab.restore(of, { method: 'wiener', balance })));
    const [results, quiet] = [await sweep(setup), await sweep(photographer(SIGMA, QUIET, seed))];
    const { truth, observed } = await lab.expose(setup);
    const [scores, chosen] = [results.map(({ psnr }) => psnr), results[BALANCES.indexOf(balance)]];
    return {
      pictures: [
        photo('Scene', truth),
        photo('Frame', observed, {
          term: 'y',
          note: `PSNR ${decibels(psnr(rmsOf(minus(observed, truth)) ** 2, 255))}`,
        }),
        photo('Wiener', chosen.estimate, { method: 'wiener', term: 'x', note: `PSNR ${decibels(chosen.psnr)}` }),
      ],
      plots: [
        {
          label: 'PSNR at each balance, in dB',
          x: BALANCES,
          xAxis: { label: 'Balance', log: true },
          marker: balance,
          sets: 'balance',
          series: [
            curve('wiener', `With noise ${noise}`, scores, { dash: [] }),
            ...(noise === QUIET
              ? []
              : [
                  curve(
                    'blurred',
                    `With noise ${QUIET}`,
                    quiet.map(({ psnr }) => psnr),
                  ),
                ]),
          ],
        },
      ],
      facts: { best: BALANCES[placeOfMost(scores)], score: Math.max(...scores) },
    };
  },
  question: 'Make the noise four times stronger. Where does the best balance go?',
  options: ['Down: the filter must work harder', 'Up: more frequencies are given up', 'Nowhere: it depends on the PSF'],
  answer: 1,
  change: { noise: 4 * QUIET },
  check: (before, after) => after.best > before.best && after.score < before.score,
  explain: (before, after) =>
    `It rises from ${before.best} to ${after.best}, and the best score falls from ${decibels(before.score)} to ${decibels(after.score)}. A filter can only keep a frequency or give it up. To bring back those under the noise, we must know something about the scene.`,
  invitation: 'Move the balance to its new best, then to both ends. Look for ripples beside the edges.',
});

export const inversion: Lesson = {
  id: 'inversion',
  name: 'Inversion',
  title: 'Why inversion fails',
  steps: [stripes, divide, amplify, wiener],
};
