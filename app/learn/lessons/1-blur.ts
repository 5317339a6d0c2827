import { kernelOf } from '../../../src/core/psf.ts';
import { weightAt } from '../../../src/core/psf-weights.ts';
import { sum } from '../../../src/core/statistics.ts';
import { type Lesson, step } from '../lesson.ts';
import { about, dipOf, minus, peakOf, percent, rmsOf, rowOf, valueAt } from './measures.ts';
import { curve, editableScene, glow, main, photo, signed, stems } from './parts.ts';
import { drawnPsf, evenly, gaussian, HOOK, ROW, SIDE, spikesAt, spikesKnob, spikesSetup } from './scenes.ts';

const PIXELS = evenly(0, SIDE - 1);
const CENTRE = { x: 16, y: ROW };
const row = { shape: 'row', y: ROW } as const;

const spot = step({
  id: 'spot',
  title: 'A point becomes a spot',
  text: 'No lens brings light to a perfect point. It spreads each point into a spot, the **point spread function**, or PSF. The camera records the sum of all the spots: the scene $x$ convolved with the PSF $h$.',
  equation: String.raw`\term{y}{y} = h * \term{x}{x}`,
  noiseless: true,
  knobs: {
    spikes: spikesKnob(spikesAt([CENTRE.x, ROW, 255], [7, 7, 150], [24, 25, 200], [25, 8, 120])),
    sigma: { kind: 'slider', label: 'PSF width σ', unit: 'px', start: 1, stops: evenly(0.5, 4, 0.1) },
  },
  async figure(lab, { spikes, sigma, seed }) {
    const { truth, blurred } = await lab.expose(spikesSetup(spikes, gaussian(sigma), 0, seed));
    const [peak, light] = [valueAt(blurred, CENTRE), sum(blurred.values)];
    return {
      pictures: [
        editableScene(truth, { term: 'x', marks: [row], note: `All light: ${Math.round(sum(truth.values))}` }),
        glow('Frame', blurred, 40, { term: 'y', marks: [row], note: `All light: ${Math.round(light)}` }),
      ],
      plots: [
        {
          label: 'The frame along the dashed row',
          x: PIXELS,
          xAxis: { label: 'Pixel', whole: true },
          yAxis: { range: [0, Math.max(45, 1.1 * Math.max(...rowOf(blurred, ROW)))] },
          series: [main('Frame', rowOf(blurred, ROW), { shape: 'area' })],
        },
      ],
      facts: { peak, light },
    };
  },
  question: 'Double the width of the PSF. How bright is the middle of each spot then?',
  options: ['As bright as before', 'Half as bright', 'A quarter as bright'],
  answer: 2,
  change: { sigma: 2 },
  check: (before, after) => Math.abs(after.peak / before.peak - 0.25) < 0.01 && after.light / before.light > 0.999,
  explain: (before, after) =>
    `The middle spot falls from ${about(before.peak, 3)} to ${about(after.peak, 3)}. No light is lost: ${percent(after.light / before.light)} of it is still in the frame, over twice the width and twice the height. Blur moves light, which is why there is hope of moving it back.`,
  invitation: 'Add spikes of your own, and see their spots add up.',
});

const PAIR_SIGMA = 3;

const pair = step({
  id: 'pair',
  title: 'Two become one',
  text: `Two spots can be told apart by eye as long as there is a dip between them. These have a width σ of ${PAIR_SIGMA} pixels, and stand 4σ apart.`,
  noiseless: true,
  knobs: { gap: { kind: 'slider', label: 'Distance', unit: 'px', start: 4 * PAIR_SIGMA, stops: evenly(1, 18) } },
  async figure(lab, { gap, seed }) {
    const left = CENTRE.x - Math.ceil(gap / 2);
    const spikes = spikesAt([left, ROW, 255], [left + gap, ROW, 255]);
    const [both, ...each] = await Promise.all(
      [spikes, [spikes[0]], [spikes[1]]].map((some) => lab.expose(spikesSetup(some, gaussian(PAIR_SIGMA), 0, seed))),
    );
    const dip = dipOf(rowOf(both.blurred, ROW), left + gap / 2);
    return {
      pictures: [
        glow('Scene', both.truth, 255, { marks: [row], note: `${about(gap / PAIR_SIGMA)} σ apart` }),
        glow('Frame', both.blurred, 8, { marks: [row], note: `Dip: ${percent(dip)}` }),
      ],
      plots: [
        {
          label: 'Along the dashed row',
          x: PIXELS,
          xAxis: { label: 'Pixel', whole: true },
          yAxis: { range: [0, 10] },
          series: [
            main('Frame', rowOf(both.blurred, ROW), { shape: 'area' }),
            curve('blurred', 'Left spot', rowOf(each[0].blurred, ROW)),
            curve('blurred', 'Right spot', rowOf(each[1].blurred, ROW), { dash: [6, 3] }),
          ],
        },
      ],
      facts: { dip },
    };
  },
  question: 'Halve the distance, to 2σ. What becomes of the dip?',
  options: ['It is half as deep', 'It is gone', 'It is narrower, but as deep'],
  answer: 1,
  change: { gap: 2 * PAIR_SIGMA },
  check: (before, after) => before.dip > 0.5 && after.dip < 0.005,
  explain: (before, after) =>
    `The dip goes from ${percent(before.dip)} to ${percent(after.dip)}. This is **Sparrow’s limit** of resolution. Yet the blob is longer than one spot would be, so the frame still holds a trace of the pair. Deconvolution reads such traces.`,
  invitation: 'Find the distance at which the dip first shows.',
});

const shape = step({
  id: 'shape',
  title: 'Draw a PSF',
  text: 'A PSF need not be round. If the camera moves while its shutter is open, the PSF is the path that it took. A photograph is only a great many points, so the same PSF blurs it too.',
  equation: String.raw`y(p) = \sum_q h(p - q)\, x(q)`,
  noiseless: true,
  knobs: {
    sketch: { kind: 'sketch', label: 'PSF', start: HOOK },
    spikes: spikesKnob(spikesAt([9, 9, 255], [23, 14, 160], [13, 24, 200])),
  },
  async figure(lab, { sketch, spikes, seed }) {
    const psf = drawnPsf(sketch);
    const points = await lab.expose(spikesSetup(spikes, psf, 0, seed));
    const cat = await lab.expose({ subject: { kind: 'picture', name: 'cat' }, psf, noise: 0, seed });
    const [kernel, { x, y, brightness } = { ...CENTRE, brightness: 1 }] = [kernelOf(psf), spikes[0]];
    const offsets = evenly(-6, 6).flatMap((down) => evenly(-6, 6).map((across) => [across, down]));
    const overlap = (turn: number): number =>
      sum(
        offsets.map(([i, j]) =>
          Math.min(valueAt(points.blurred, { x: x + i, y: y + j }) / brightness, weightAt(kernel, turn * i, turn * j)),
        ),
      );
    return {
      pictures: [
        editableScene(points.truth),
        photo('Photograph', cat.truth),
        glow('Frame of the scene', points.blurred, Math.ceil(peakOf(points.blurred)) || 1, { secret: true }),
        photo('Frame of the photograph', cat.blurred, { secret: true }),
      ],
      facts: { upright: overlap(1), turned: overlap(-1) },
    };
  },
  question: 'What will the camera make of each point?',
  options: ['A copy of the drawing', 'The drawing, turned upside down', 'A round spot of the same size'],
  answer: 0,
  check: (_, { upright, turned }) => upright > 0.999 && turned < 0.7,
  explain: (_, { upright, turned }) =>
    `Every point stamps a copy, scaled by its brightness: ${percent(upright)} of its light lies under the drawing, and only ${percent(turned)} under the upturned one. So a frame of a tiny bead, or of a star, is a measurement of the PSF.`,
  invitation: 'Clear the pad and draw two dots, a ring, or your initial. Look at the cat’s eyes.',
});

const noise = step({
  id: 'noise',
  title: 'Noise buries the trace',
  text: 'Here are two different scenes with the same light: one spike, and a close pair. Their frames look alike, but subtracting one from the other shows a clear pattern. Real cameras also add noise $n$.',
  equation: 'y = h * x + n',
  knobs: {
    noise: { kind: 'slider', label: 'Noise', unit: '% of the peak', start: 0, stops: evenly(0, 20, 0.5) },
    gap: { kind: 'slider', label: 'Distance', unit: 'px', start: 2, stops: evenly(2, 10, 2) },
  },
  async figure(lab, { noise, gap, seed }) {
    const psf = gaussian(2.5);
    const one = await lab.expose(spikesSetup(spikesAt([CENTRE.x, ROW, 240]), psf, 0, seed));
    const peak = peakOf(one.blurred);
    const spikes = spikesAt([CENTRE.x - gap / 2, ROW, 120], [CENTRE.x + gap / 2, ROW, 120]);
    const two = await lab.expose(spikesSetup(spikes, psf, (noise / 100) * peak, seed));
    const [clean, seen] = [minus(two.blurred, one.blurred), minus(two.observed, one.blurred)];
    return {
      pictures: [
        glow('One spike, without noise', one.blurred, 7),
        glow('The pair', two.observed, 7),
        signed('Their difference', seen, Number(peakOf(seen).toPrecision(2)), { marks: [row] }),
      ],
      plots: [
        {
          label: 'The difference along the dashed row',
          x: PIXELS,
          xAxis: { label: 'Pixel', whole: true },
          series: [
            main('Without noise', rowOf(clean, ROW), { shape: 'area' }),
            stems('As measured', rowOf(seen, ROW), { shape: 'points' }),
          ],
        },
      ],
      facts: { trace: peakOf(clean) / peak, noise: rmsOf(minus(seen, clean)) / peak },
    };
  },
  question: 'Add noise of a tenth of the spot’s peak. The spot stays easy to see. Does the pattern?',
  options: ['Yes, only a little grainy', 'No, the noise is larger than it', 'It grows stronger'],
  answer: 1,
  change: { noise: 10 },
  check: (_, after) => after.trace < after.noise,
  explain: (_, after) =>
    `At its strongest the pattern is ${percent(after.trace)} of the peak, and the noise is ${percent(after.noise)}. Blur makes different scenes nearly alike, and noise hides what difference is left. **It takes both** to make deconvolution hard.`,
  invitation: 'How far apart must the pair be to show through this noise?',
});

export const blur: Lesson = { id: 'blur', name: 'Blur', title: 'Blur and noise', steps: [spot, pair, shape, noise] };
