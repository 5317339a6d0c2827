// Arbitrary contents for each store, as its controls could leave them.
import fc from 'fast-check';
import { PAGES } from '../../app/learn/course.ts';
import { TABS } from '../../app/localize/localize-state.ts';
import { SIDES, VIEWS } from '../../app/unroll/unroll-state.ts';
import { METHODS } from '../../src/core/settings.ts';

export const STACK = { name: 'sample', width: 96, height: 80, frames: 300, channels: 3, positions: 1 };

const record = (fields, options?) => fc.record(fields, { noNullPrototype: true, ...options });
const some = (fields) => record(fields, { requiredKeys: [] });
const whole = (min, max) => fc.integer({ min, max });
// JSON has no negative zero.
const real = (min, max) => fc.double({ min, max, noNaN: true }).map((value) => value + 0);
const oneOf = (values) => fc.constantFrom(...values);
const pixel = (width, height = width) => record({ x: whole(0, width - 1), y: whole(0, height - 1) });
const place = record({ x: real(0, STACK.width), y: real(0, STACK.height) });
const range = fc.tuple(real(-1e4, 1e4), real(1, 1e4)).map(([low, span]) => [low, low + span]);
const seed = whole(0, 2 ** 31 - 1);
const curve = record({ threshold: real(0.1, 99), coefficients: fc.array(real(-9, 9), { minLength: 5, maxLength: 5 }) });

export const sketchOf = (size) =>
  record({
    size,
    strokes: fc.array(fc.array(record({ x: real(-1, 1), y: real(-1, 1) }), { minLength: 1 }), {
      minLength: 1,
      maxLength: 3,
    }),
  });

export const settings = record({
  scene: fc.option(oneOf(['spikes', 'image'])),
  psf: fc.option(
    fc.oneof(
      record({ kind: fc.constant('gaussian'), sigma: real(0.3, 30) }),
      record({ kind: fc.constant('motion'), length: real(1, 50), angle: real(-180, 180) }),
      record({ kind: fc.constant('shake'), size: whole(3, 31), seed }),
    ),
  ),
  noise: fc.option(real(1e-9, 1e4)),
  degrade: fc.option(record({ noise: real(0, 50) })),
  lambda: fc.option(real(0, 1e4)),
  iterations: fc.option(whole(1, 5000)),
  linearLight: fc.boolean(),
  layers: whole(1, 64),
  channel: whole(0, STACK.channels - 1),
  seed,
});

export const localizeSettings = record({
  method: oneOf(['bd2n2', 'fista', 'gaussian']),
  drift: fc.boolean(),
  frames: fc.option(record({ first: whole(0, 99), count: whole(1, 99) })),
  filters: some({ intensity: range, uncertainty: fc.tuple(fc.constant(null), real(1, 99)) }),
});

const view = { frame: whole(0, STACK.frames - 1), aim: fc.option(record({ centre: place, zoom: real(0.5, 256) })) };

const knobValue = (knob) =>
  ({
    slider: () => oneOf(knob.stops),
    choice: () => oneOf(knob.options),
    pixel: () => pixel(knob.side),
    spikes: () =>
      fc.array(fc.tuple(pixel(knob.side), whole(10, 255)).map(([at, brightness]) => ({ ...at, brightness }))),
    sketch: () => sketchOf(fc.constant(knob.start.size)),
    curve: () => curve,
  })[knob.kind]();

/** For each workspace, the stores that it keeps its state in. */
export const STORES = {
  compare: record({
    compare: record({
      panels: fc.shuffledSubarray(['blurred', 'truth', ...METHODS], { minLength: 4, maxLength: 4 }),
      mode: oneOf(['result', 'residual', 'error']),
      colourMaps: record({ spikes: whole(0, 4), image: whole(0, 4) }),
      contrast: some({ input: range, sources: range, residual: range, error: range }),
    }),
    view: record({ ...view, line: fc.option(fc.tuple(pixel(96, 80), pixel(96, 80))) }),
  }),
  unroll: record({
    unroll: record({
      view: oneOf(VIEWS),
      frame: view.frame,
      side: fc.option(oneOf(SIDES)),
      centre: fc.option(place),
      method: oneOf(['ista', 'fista', 'bd2n2']),
      layer: whole(0, 64),
      group: whole(0, 3),
      pixel: fc.option(pixel(80)),
      changes: fc.boolean(),
      lifted: fc.boolean(),
      edits: fc.array(record({ method: fc.constant('bd2n2'), layer: whole(1, 64), group: whole(0, 3), curve })),
      unit: fc.option(record({ layer: whole(0, 3), index: whole(0, 63) })),
    }),
  }),
  train: record({
    train: record({
      method: oneOf(['bd2n2', 'drnn']),
      data: oneOf(['simulated', 'movie']),
      steps: fc.option(whole(1, 1000)),
      rate: fc.option(real(1e-6, 1)),
    }),
  }),
  localize: record({
    localize: record({
      view: oneOf(['figure', 'frame']),
      baseline: fc.boolean(),
      enlarged: fc.option(whole(0, 2)),
      tab: oneOf(TABS),
      drawerOpen: fc.boolean(),
      line: fc.option(
        place.chain((from) =>
          record({ from: fc.constant(from), to: fc.constant({ x: from.x + 3, y: 7 }), width: real(0.01, 200) }),
        ),
      ),
      colourMap: whole(0, 4),
      brightness: real(0.01, 100),
    }),
    view: record(view),
  }),
  learn: oneOf(PAGES).chain(({ key, lesson, step }) => {
    const values = some(Object.fromEntries(Object.entries(step.knobs).map(([name, knob]) => [name, knobValue(knob)])));
    const work = record({ [key]: record({ values, prediction: oneOf([null, 'skipped', 0, 1, 2]) }) });
    return record({ learn: record({ place: fc.constant({ lesson: lesson.id, step: step.id }), seed, work }) });
  }),
};
