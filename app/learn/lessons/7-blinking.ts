import { gaussianPainter } from '../../../src/core/normal.ts';
import type { Plane } from '../../../src/core/stack.ts';
import { mean, quantiles, sum } from '../../../src/core/statistics.ts';
import type { Point } from '../../../src/core/view.ts';
import type { Blinking, Localized } from '../../../src/engine/learn/api.ts';
import { type Lesson, type Mark, type Picture, step } from '../lesson.ts';
import { about, dipOf, peakOf, percent } from './measures.ts';
import { curve, glow, main, marked, other } from './parts.ts';
import { evenly } from './scenes.ts';

type Frames = Localized['frames'];

const PIXEL_NM = 100;
const SIGMA = 1.3;
const CAMERA = { side: 14, background: 5, sigma: SIGMA };
/** Rendered pixels to a camera's pixel. */
const ZOOM = 10;
const scaleBar = (nm: number, pixelNm: number): Mark => ({
  shape: 'scale bar',
  length: nm / pixelNm,
  label: `${nm} nm`,
});

function blank(side: number): Plane {
  return { width: side, height: side, values: new Float32Array(side * side) };
}

function framePicture(title: string, { observed, lit, found }: Frames[number], more?: Partial<Picture>): Picture {
  const marks = [...marked('ring', lit), ...marked('cross', found), scaleBar(300, PIXEL_NM)];
  return glow(title, observed, Number(peakOf(observed).toPrecision(2)), { marks, note: '○ true   + found', ...more });
}

/** Each position as a small Gaussian. */
function rendering(title: string, frames: Frames, more?: Partial<Picture>): Picture {
  const plane = blank(ZOOM * frames[0].observed.width);
  const paint = gaussianPainter(plane.values, plane.width, plane.height);
  const found = frames.flatMap((frame) => frame.found);
  for (const { x, y } of found) paint(ZOOM * (x + 0.5), ZOOM * (y + 0.5), 0.8, 1);
  const top = Number(Math.max(0.2, quantiles(plane.values, [0.998])[0]).toPrecision(1));
  return glow(title, plane, top, {
    marks: [scaleBar(300, PIXEL_NM / ZOOM)],
    note: `Positions: ${found.length}`,
    ...more,
  });
}

const MOLECULE = { x: 6.3, y: 6.6 };
const PHOTONS = [250, 1000, 4000, 16_000];
const REPEATS = 100;
const CLOSE_UP_NM = 100;

const precision = step({
  id: 'precision',
  title: 'The middle of a spot',
  text: `Diffraction makes this molecule a spot with a σ of ${SIGMA * PIXEL_NM} nm, on pixels of ${PIXEL_NM} nm. But if we know that it is **one** molecule, we need only find the spot’s middle. Here a Gaussian is fitted to each of ${REPEATS} frames, and only the noise differs between them.`,
  knobs: {
    photons: { kind: 'slider', label: 'Photons', start: 1000, stops: PHOTONS },
    frame: { kind: 'slider', label: 'Frame', start: 1, stops: evenly(1, REPEATS), plays: true },
  },
  async figure(lab, { photons, frame, seed }) {
    const movie = {
      ...CAMERA,
      frames: REPEATS,
      filaments: [[MOLECULE, MOLECULE]],
      lit: 1,
      seed,
    } satisfies Partial<Blinking>;
    const movies = await Promise.all(PHOTONS.map((photons) => lab.localize({ ...movie, photons }, 'single')));
    const errorsOf = (frames: Frames): Point[] =>
      frames.flatMap(({ found }) =>
        found.map(({ x, y }) => ({ x: PIXEL_NM * (x - MOLECULE.x), y: PIXEL_NM * (y - MOLECULE.y) })),
      );
    const scatters = movies.map(({ frames }) =>
      Math.sqrt(mean(errorsOf(frames).map(({ x, y }) => (x * x + y * y) / 2))),
    );
    const [{ frames }, scatter] = [movies[PHOTONS.indexOf(photons)], scatters[PHOTONS.indexOf(photons)]];
    const middle = (CLOSE_UP_NM - 1) / 2;
    const closeUp = (some: Frames): Point[] => errorsOf(some).map(({ x, y }) => ({ x: x + middle, y: y + middle }));
    return {
      pictures: [
        framePicture(`Frame ${frame}`, frames[frame - 1]),
        {
          title: 'All the fits, within one pixel',
          plane: blank(CLOSE_UP_NM),
          colours: 'light',
          marks: [...marked('dot', closeUp(frames)), ...marked('cross', closeUp([frames[frame - 1]])), scaleBar(20, 1)],
          note: `Scatter ${about(scatter)} nm along each axis`,
        },
      ],
      plots: [
        {
          label: 'Scatter, in nm',
          x: PHOTONS,
          xAxis: { label: 'Photons', log: true, range: [200, 20_000] },
          yAxis: { log: true },
          marker: photons,
          sets: 'photons',
          series: [
            { label: 'Measured', values: scatters, colour: 'accent', shape: 'points', width: 8 },
            curve(
              'blurred',
              'σ / √N, without background',
              PHOTONS.map((count) => (SIGMA * PIXEL_NM) / Math.sqrt(count)),
            ),
          ],
          secret: true,
        },
      ],
      facts: { scatter },
    };
  },
  question: 'Collect four times as many photons. What happens to the scatter of the fits?',
  options: ['Nothing: the pixels set it', 'It about halves', 'It falls to a quarter'],
  answer: 1,
  change: { photons: 4000 },
  check: (before, after) =>
    Math.abs(Math.log2(before.scatter / after.scatter) - 1) < 0.5 && Math.abs(after.scatter - PIXEL_NM / 50) < 0.7,
  explain: (before, after) =>
    `It falls from ${about(before.scatter)} to ${about(after.scatter)} nm, a fiftieth or so of a pixel. Each photon is one sample of the spot, and the mean of $N$ samples scatters by $\\sigma/\\sqrt N$. Diffraction limits how wide a spot is, and not how well we can place it.`,
  invitation: 'With few photons the dots rise above the line: there the background matters.',
});

const LONG = 400;
const MIDDLE = 6.5;

const pointillism = step({
  id: 'pointillism',
  title: 'One at a time',
  text: 'A real specimen has thousands of molecules within one spot’s width. The trick of **STORM** and **PALM** is to keep nearly all of them dark, and let a few blink on in each frame. Each is fitted alone, and the positions are gathered into a picture.',
  knobs: {
    frames: {
      kind: 'slider',
      label: 'Frames',
      start: 1,
      stops: [...evenly(1, 20), ...evenly(25, 100, 5), ...evenly(120, LONG, 20)],
      plays: true,
    },
    gap: { kind: 'slider', label: 'Gap', unit: 'nm', start: 60, stops: [10, 20, 40, 60, 100, 200, 400] },
    photons: { kind: 'slider', label: 'Photons', start: 1000, stops: PHOTONS },
  },
  async figure(lab, { frames: count, gap, photons, seed }) {
    const filaments = [-1, 1].map((side): [Point, Point] => {
      const x = MIDDLE + (side * gap) / 2 / PIXEL_NM;
      return [
        { x, y: 3 },
        { x, y: 10 },
      ];
    });
    const movie = await lab.localize({ ...CAMERA, frames: LONG, filaments, lit: 1, photons, seed }, 'single');
    const frames = movie.frames.slice(0, count);
    const average = blank(CAMERA.side);
    average.values = average.values.map((_, i) => mean(frames.map(({ observed }) => observed.values[i])));
    const positions = rendering('The positions', frames);
    const [wide, sharp] = [average, positions.plane].map(({ width, values }) => {
      const columns = evenly(0, width - 1).map((x) => sum(values.filter((_, i) => i % width === x)));
      const places = columns.map((_, x) => ((x + 0.5) / width - 0.5) * CAMERA.side * PIXEL_NM);
      return { places, profile: columns.map((value) => value / (Math.max(...columns) || 1)) };
    });
    return {
      pictures: [
        framePicture(`Frame ${count}`, frames[count - 1]),
        glow('The mean of the frames', average, Number(peakOf(average).toPrecision(2)), {
          note: 'As a microscope shows it',
          marks: [scaleBar(300, PIXEL_NM)],
        }),
        positions,
      ],
      plots: [
        {
          label: 'Across the filaments',
          x: sharp.places,
          xAxis: { label: 'nm', range: [-450, 450] },
          yAxis: { range: [0, 1.05] },
          series: [
            other('Mean of the frames', wide.profile, { x: wide.places }),
            main('Positions', sharp.profile, { shape: 'area' }),
          ],
        },
      ],
      facts: {
        mean: dipOf(wide.profile, (wide.profile.length - 1) / 2),
        positions: dipOf(sharp.profile, (sharp.profile.length - 1) / 2),
      },
    };
  },
  question: `These molecules lie on two filaments 60 nm apart, less than one pixel. After ${LONG} frames, which picture shows two?`,
  options: ['Only the positions', 'Both: averaging removes the noise', 'Neither'],
  answer: 0,
  change: { frames: LONG },
  check: (_, after) => after.positions > 0.8 && after.mean < 0.05,
  explain: (_, after) =>
    `The positions have a dip of ${percent(after.positions)} between the filaments, and the mean of the very same frames has one blob. Sparrow’s limit for these spots is ${2 * SIGMA * PIXEL_NM} nm. What beats it is the strongest prior of all: **this spot is one molecule**.`,
  invitation: 'Play the movie. Then blur a gap of 40 nm with too few photons, and clear it with many.',
});

const CROWD_FRAMES = 40;
const STAR: Blinking['filaments'] = [
  [
    { x: 3, y: 4 },
    { x: 14, y: 13 },
  ],
  [
    { x: 3, y: 13 },
    { x: 14, y: 6 },
  ],
  [
    { x: 8, y: 3 },
    { x: 10, y: 14 },
  ],
];

const crowd = step({
  id: 'crowd',
  title: 'In a hurry',
  text: 'One molecule a frame is slow, and living cells move. But light more at once and their spots overlap. A single fit rejects what does not look like one spot. A **joint fit** starts from a deconvolution of the frame, and fits neighbours together.',
  knobs: {
    lit: { kind: 'slider', label: 'Lit in a frame', start: 1, stops: [1, 2, 4, 8] },
    frame: { kind: 'slider', label: 'Frame', start: 1, stops: evenly(1, CROWD_FRAMES), plays: true },
  },
  async figure(lab, { lit, frame, seed }) {
    const movie = { ...CAMERA, side: 18, frames: CROWD_FRAMES, filaments: STAR, lit, photons: 3000, seed };
    const [single, joint] = [(await lab.localize(movie, 'single')).frames, (await lab.localize(movie, 'joint')).frames];
    const foundIn = (frames: Frames): number =>
      sum(
        frames.map(
          ({ lit, found }) =>
            found.filter((a) => lit.some((b) => PIXEL_NM * Math.hypot(a.x - b.x, a.y - b.y) < 50)).length,
        ),
      );
    const facts = { lit: lit * CROWD_FRAMES, single: foundIn(single), joint: foundIn(joint) };
    const note = (count: number): string => `${count} of ${facts.lit} within 50 nm`;
    return {
      pictures: [
        framePicture('Single fits', single[frame - 1]),
        rendering(`Single, ${CROWD_FRAMES} frames`, single, { note: note(facts.single) }),
        framePicture('Joint fits', joint[frame - 1]),
        rendering(`Joint, ${CROWD_FRAMES} frames`, joint, { note: note(facts.joint) }),
      ],
      facts,
    };
  },
  question: 'Light eight molecules in each frame. How many do the single fits find, over the whole movie?',
  options: ['Eight times as many', 'About four times as many', 'Fewer than before'],
  answer: 2,
  change: { lit: 8 },
  check: (before, after) => after.single < before.single && after.joint > 4 * before.single,
  explain: (before, after) =>
    `They found ${before.single} of ${before.lit}, and now find ${after.single} of ${after.lit}: hardly a spot stands alone. The joint fit finds ${after.joint}. This is where deconvolution pays in microscopy, with the same picture from far fewer frames.`,
  invitation: 'Step through the frames, and look for the overlaps that defeat the joint fit too.',
});

export const blinking: Lesson = {
  id: 'blinking',
  name: 'Blinking',
  title: 'Beating the diffraction limit',
  steps: [precision, pointillism, crowd],
};
