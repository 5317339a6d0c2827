// Joint maximum a posteriori fitting of overlapping emitters, over a batch of frames: see shaders/localize.
import hashSource from '../../shaders/hash.wgsl?raw';
import chooseSource from '../../shaders/localize/choose.wgsl?raw';
import emittersSource from '../../shaders/localize/emitters.wgsl?raw';
import fitSource from '../../shaders/localize/fit.wgsl?raw';
import hazeSource from '../../shaders/localize/haze.wgsl?raw';
import matchSource from '../../shaders/localize/match.wgsl?raw';
import measureSource from '../../shaders/localize/measure.wgsl?raw';
import paintSource from '../../shaders/localize/paint.wgsl?raw';
import plantSource from '../../shaders/localize/plant.wgsl?raw';
import refineSource from '../../shaders/localize/refine.wgsl?raw';
import repaintSource from '../../shaders/localize/repaint.wgsl?raw';
import stirSource from '../../shaders/localize/stir.wgsl?raw';
import trustSource from '../../shaders/localize/trust.wgsl?raw';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import type { Bindings, Shader } from '../gpu/shader.ts';
import { Downloader, download } from '../gpu/transfer.ts';
import type { FrameLoader } from '../operators/frames.ts';
import { fromGrid, GRID_SOURCES, type Grid, gridLength, gridUniform } from '../operators/grid.ts';
import type { FittedFrames } from './learn-profile.ts';
import { PRIOR_CONSTANTS, PRIOR_WORDS, packPrior } from './prior.ts';
import { type Spot, type SpotModel, usualBrightness } from './spot-model.ts';

export interface FitterPlan {
  /** About the spots' width, which sizes the zones and windows. */
  width: number;
  /** Without it each spot is fitted alone, as single-emitter fitting does. */
  joint: boolean;
  /** Point sources on a grid `zoom` times finer, whose peaks are the first candidates. */
  sources?: { buffer: GPUBuffer; zoom: number; softness: number };
}

export interface Fitter {
  setModel(model: SpotModel): void;
  /** Keeps the emitters. */
  changeModel(job: Job, model: SpotModel): Promise<void>;
  /** Drops all emitters, takes in what the loader holds now, and plants the first candidates. */
  begin(job: Job): Promise<void>;
  /** Fits, splits and removes emitters until they settle. `roughly` leaves the last few to the next look. */
  settle(job: Job, how?: 'roughly' | 'fully'): Promise<void>;
  /** Moves the smooth part of the residual to the background, makes candidates of its peaks, and unsettles all. */
  lookAgain(job: Job): Promise<void>;
  /** Sorted by frame and place. */
  spots(job: Job): Promise<Spot[]>;
  /** Over the frames of the batch. */
  meanBackground(): Promise<Float32Array>;
  frames(): Promise<FittedFrames>;
}

const NEIGHBOURS = 3;
/** A round takes as long for a few emitters as for thousands. A crowd needs more, as its members must take turns. */
const ROUNDS = { roughly: 6, fully: 14, forEachRival: 1.3, most: 48 };
/** In deviations of the matched filter. A joint fit judges its candidates; a single one does not. */
const THRESHOLDS = { joint: 3.3, single: 5 };
/** As a share of a dim molecule. The second looks find what is fainter. */
const FAINTEST_SOURCE = 0.25;
/** In widths. */
const GLARE_REACH = 11;
const ROW_FLOATS = 12;
const MOST_DENSITY = 0.25;
/** The model is summed in integers, so that taking a spot out undoes putting it in, in any order. */
const STEPS_PER_UNIT = 256;

export function createFitter(
  arena: Arena,
  grid: Grid,
  loader: FrameLoader,
  { width, joint, sources }: FitterPlan,
): Fitter {
  const { gpu } = arena;
  const length = gridLength(grid);
  const capacity = Math.ceil(MOST_DENSITY * length);
  const ZONE = Math.round(3.3 * width);
  const CELL = Math.round(8 * width);
  const cellCount = Math.ceil(grid.width / CELL) * Math.ceil(grid.height / CELL) * grid.frames;
  const storage = (sizes: Record<string, number>): Record<string, GPUBuffer> =>
    Object.fromEntries(Object.entries(sizes).map(([label, size]) => [label, arena.storage(label, size)]));
  const buffers: Record<string, GPUBuffer> = {
    grid: arena.uniform('grid', gridUniform(grid)),
    prior: arena.uniform('prior', new Int32Array(PRIOR_WORDS)),
    units: arena.uniform('units', new Int32Array(4)),
    ...storage({ slots: 4 * length, pixels: 2 * length, trust: length, cells: 2 * cellCount, tasks: 2 + capacity }),
    ...storage({ model: length, next_model: length, unsettled: length, matches: length, rows: ROW_FLOATS * capacity }),
  };
  const kernel = (
    label: string,
    own: string[],
    threads: number,
    cost: number,
    constants?: Shader['constants'],
    more?: Bindings,
  ): Dispatch =>
    gpu.bind(
      { label, sources: [...GRID_SOURCES, ...own], constants: { STEPS_PER_UNIT, ...PRIOR_CONSTANTS, ...constants } },
      { ...buffers, ...more },
      threads / 128,
      cost,
    );

  const { map, drifts } = loader.background;
  const measure = kernel(
    'measure',
    [measureSource],
    length,
    20 * length,
    {},
    { signal: loader.values, background: map, drifts },
  );
  const weigh = [true, false].map((ACROSS) =>
    kernel(
      'trust',
      [emittersSource, trustSource],
      length,
      200 * length,
      { ACROSS, REACH: Math.round(GLARE_REACH * width) },
      { glare: buffers.matches },
    ),
  );
  const haze = [true, false].map((GATHER) =>
    kernel('haze', [emittersSource, hazeSource], GATHER ? cellCount : length, 300 * length, { GATHER, CELL }),
  );
  const scales = {
    sparse: arena.uniform('scale', new Int32Array(4)),
    matched: arena.uniform('scale', packUniform([], [1, 0])),
  };
  const plant = (picture: GPUBuffer, SPARSE: boolean, ZOOM = 1, REACH = 1): Dispatch =>
    kernel(
      'plant',
      [emittersSource, paintSource, plantSource],
      length,
      50 * length,
      { SPARSE, ZOOM, REACH },
      { picture, scale: scales[SPARSE ? 'sparse' : 'matched'] },
    );
  const search = [
    kernel('match', [emittersSource, matchSource], length, 1000 * length, {
      DEVIATIONS: THRESHOLDS[joint ? 'joint' : 'single'],
    }),
    plant(buffers.matches, false),
  ];
  const firstSearch = sources ? [plant(sources.buffer, true, sources.zoom, Math.round(2 * sources.softness))] : search;
  const [chooseSome, chooseEvery] = [false, true].map((EVERY) =>
    kernel('choose', [hashSource, emittersSource, chooseSource], length, 20 * length, { EVERY, ZONE }),
  );
  const GROUP = (joint ? NEIGHBOURS : 0) + 2;
  const SIDE = Math.ceil((joint ? 11 : 5.4) * width) + 2;
  const sizes = { ZONE, GROUP, SIDE, UNKNOWNS: 4 * GROUP + 3, NEIGHBOURS: GROUP - 2, CHOICES: joint ? 3 : 1 };
  const refine = kernel('refine', [emittersSource, paintSource, fitSource, refineSource], 0, 0, sizes);
  const repaint = kernel('repaint', [emittersSource, paintSource, repaintSource], length, 50 * length);
  const stirring = kernel('stir', [emittersSource, stirSource], length, 10 * length);
  const [taskReader, rowReader] = [buffers.tasks, buffers.rows].map((buffer) => new Downloader(arena, buffer));

  /** Runs `refine` on the emitters that `choose` lists, and says how many there were. */
  const refineChosen = async (job: Job, choose: Dispatch): Promise<number> => {
    gpu.commands().clearBuffer(buffers.tasks, 0, 4);
    await job.run([choose]);
    const count = Math.min(capacity, new Int32Array((await taskReader.download(1)).buffer)[0]);
    gpu.overwrite(buffers.model, buffers.next_model);
    if (count > 0) await job.run([{ ...refine, workgroups: Math.ceil(count / 32), cost: count * SIDE * SIDE * 4000 }]);
    return count;
  };
  let model: SpotModel;
  let rounds = 0;
  const observedOf = (valueAt: (index: number) => number): Float32Array =>
    fromGrid(
      grid,
      new Float32Array(length).map((_, at) => valueAt(at)),
    );
  const inCounts = (valueAt: (index: number) => number): Float32Array =>
    observedOf((at) => model.level + model.noise.sigma * valueAt(at));

  const fitter: Fitter = {
    setModel(next) {
      model = next;
      const { noise, level } = model;
      gpu.write(buffers.prior, packPrior(model));
      gpu.write(buffers.units, packUniform([], [noise.sigma, level]));
      const usual = usualBrightness(model);
      const faintest = Math.max(
        THRESHOLDS.joint * Math.sqrt(4 * Math.PI) * width,
        (FAINTEST_SOURCE * Math.exp(usual.mean - usual.deviation)) / noise.sigma,
      );
      gpu.write(scales.sparse, packUniform([], [noise.sigma, faintest]));
    },
    async changeModel(job, next) {
      fitter.setModel(next);
      gpu.overwrite(buffers.next_model);
      await job.run([repaint]);
    },
    async begin(job) {
      rounds = 0;
      for (const name of ['slots', 'model', 'next_model', 'unsettled']) gpu.overwrite(buffers[name]);
      await job.run([measure, ...weigh, ...firstSearch]);
    },
    async settle(job, how = 'fully') {
      // Counted in whole stages, so that a frame draws the same lots whatever else is in its batch.
      const first = rounds;
      const rivals = model.density * (4 * ZONE + 1) ** 2;
      rounds += Math.min(ROUNDS.most, Math.ceil(ROUNDS[how] + ROUNDS.forEachRival * rivals));
      for (let round = first; round < rounds; round++) {
        gpu.write(buffers.prior, Uint32Array.of(round));
        if ((await refineChosen(job, chooseSome)) === 0) break;
      }
    },
    async lookAgain(job) {
      gpu.overwrite(buffers.model, buffers.next_model);
      await job.run([...haze, ...search, stirring]);
    },
    async meanBackground() {
      const pixels = await download(gpu, buffers.pixels, 2 * length);
      const levels = inCounts((at) => pixels[2 * at + 1]);
      const means = new Float32Array(grid.width * grid.height);
      for (let i = 0; i < levels.length; i++) means[i % means.length] += levels[i] / grid.frames;
      return means;
    },
    async frames() {
      const pixels = await download(gpu, buffers.pixels, 2 * length);
      const light = new Int32Array((await download(gpu, buffers.next_model, length)).buffer);
      const trust = await download(gpu, buffers.trust, length);
      return {
        ...grid,
        trust: observedOf((at) => Math.max(0, trust[at])),
        observed: inCounts((at) => pixels[2 * at + 1] + pixels[2 * at]),
        expected: inCounts((at) => pixels[2 * at + 1] + light[at] / STEPS_PER_UNIT),
      };
    },
    async spots(job) {
      const count = await refineChosen(job, chooseEvery);
      if (count === 0) return [];
      const rows = await rowReader.download(ROW_FLOATS * count);
      const slots = new Int32Array(rows.buffer);
      const halves = new Int16Array(rows.buffer);
      const frameLength = length / grid.frames;
      const { sigma } = model.noise;
      return Array.from({ length: count }, (_, i) => ROW_FLOATS * i)
        .sort((a, b) => slots[a + 8] - slots[b + 8])
        .map((at) => ({
          frame: Math.floor(slots[at + 8] / frameLength),
          x: rows[at],
          y: rows[at + 1],
          brightness: sigma * rows[at + 2],
          width: Math.exp(rows[at + 3]),
          stretch: [halves[2 * at + 22] / 2 ** 14, halves[2 * at + 23] / 2 ** 14],
          variances: { brightness: rows[at + 4], width: rows[at + 5], place: (rows[at + 6] + rows[at + 7]) / 2 },
          background: model.level + sigma * rows[at + 9],
          residual: sigma * rows[at + 10],
        }));
    },
  };
  return fitter;
}
