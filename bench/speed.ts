// Times each method through the engine. A software adapter gets smaller work, and says nothing about a GPU.
import { parseArgs } from 'node:util';
import { openGpu } from '../src/cli/adapter.ts';
import { LEARNED_METHODS } from '../src/core/model.ts';
import { kernelOf, type Psf } from '../src/core/psf.ts';
import { DEFAULT_SETTINGS, METHOD_NAMES } from '../src/core/settings.ts';
import type { PixelSource } from '../src/core/stack.ts';
import { median, significant } from '../src/core/statistics.ts';
import { batchesOf } from '../src/engine/batches.ts';
import { Dataset } from '../src/engine/dataset.ts';
import { restoredFile } from '../src/engine/export.ts';
import type { Problem, SpikesProblem } from '../src/engine/problem.ts';
import { createStage, cutOut } from '../src/engine/stage.ts';
import { wholeOf } from '../src/engine/tiles.ts';
import { requestFor, train, untrainedModel } from '../src/engine/training.ts';
import { openStack } from '../src/formats/open-stack.ts';
import { writeFloatTiff } from '../src/formats/tiff/write.ts';
import { Arena } from '../src/gpu/arena.ts';
import { Job } from '../src/gpu/job.ts';
import { linearStart } from '../src/methods/drnn/linear-start.ts';
import { createRestorer, type Recipe, type Restorer } from '../src/methods/restorer.ts';
import { gridFor } from '../src/operators/grid.ts';
import { STORM_MOVIE, simulatePairs } from '../src/simulate/movies.ts';
import { tensorflowRun, torchFigures } from './peers.ts';
import { startTable } from './table.ts';

const RUNS = 5;
const DISTINCT_FRAMES = 20;

const { values: options } = parseArgs({ options: { tensorflow: { type: 'boolean' }, torch: { type: 'string' } } });
const torch = options.torch ? torchFigures(options.torch) : {};
const gpu = await openGpu();
const job = new Job(gpu);
const { software } = gpu.adapter;
const psf: Psf = { kind: 'gaussian', sigma: 1.1 };

async function milliseconds(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  await gpu.settled();
  return performance.now() - start;
}

/** The median of several runs, after one that compiles the shaders. */
async function typical(run: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let i = 0; i <= RUNS; i++) times.push(await milliseconds(run));
  return significant(median(times.slice(1)));
}

/** A 16-bit TIFF in memory. */
async function movie(side: number, frames: number): Promise<PixelSource> {
  const { observed } = simulatePairs(
    { ...STORM_MOVIE, width: side, height: side, psf },
    0,
    Math.min(frames, DISTINCT_FRAMES),
  );
  const repeats = Array(Math.ceil(frames / DISTINCT_FRAMES)).fill(Uint16Array.from(observed));
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  const layout = {
    width: side,
    height: side,
    frames,
    depth: 1,
    channels: 1,
    pixelSizeNm: null,
    sampleType: 'uint16',
  } as const;
  for await (const piece of writeFloatTiff(layout, repeats)) pieces.push(piece as Uint8Array<ArrayBuffer>);
  return openStack([new File(pieces, 'movie.tif')]);
}

/** With the frames already on the GPU and the results left there, in the batches that the engine uses. */
function resident(problem: Problem, recipe: Recipe): Promise<number> {
  const { source, settings } = problem;
  return Arena.during(gpu, async (arena) => {
    const restorers: Restorer[] = [];
    for (const { first, count } of batchesOf(
      { first: 0, count: source.info.frames },
      source.info,
      software ? 'cpu' : 'gpu',
    )) {
      const grid = gridFor(source.info, count, kernelOf(recipe.psf), problem.kind);
      const stage = createStage(arena, grid, problem, source.info.sampleType);
      const run = { samples: await source.read(settings, first, count), channel: 0, first };
      await stage.load(job, cutOut(source.info, [run], wholeOf(source.info)));
      restorers.push(createRestorer(arena, grid, stage.observation, recipe));
    }
    return typical(async () => {
      for (const restorer of restorers) await restorer.run(job);
    });
  });
}

async function report(
  work: string,
  problem: Problem,
  recipe: Recipe,
  peers: Record<string, number | undefined> = {},
): Promise<void> {
  const { width, frames } = problem.source.info;
  const onGpu = await resident(problem, recipe);
  const tiffToTiff = await typical(async () => {
    for await (const _ of restoredFile(job, [{ problem, recipe }], { first: 0, count: frames }, 'tiff'));
  });
  const beside = Object.entries(peers).flatMap(([name, time]) =>
    time ? `${name} ${time} (${significant(time / onGpu, 2)}x)` : [],
  );
  row(`${work}, ${frames} × ${width}²`, onGpu, tiffToTiff, beside.join('; ') || 'not run');
}

const problemOf = async (side: number, frames: number): Promise<SpikesProblem> =>
  (await new Dataset(await movie(side, frames)).problem({
    ...DEFAULT_SETTINGS,
    scene: 'spikes',
    psf,
  })) as SpikesProblem;
const stack = await problemOf(129, software ? 20 : 2000);
const picture = await problemOf(software ? 128 : 512, 1);
const nativePeer = (name: string, figure: string): Record<string, number | undefined> =>
  software ? {} : { [name]: torch[figure] };

console.log(`Milliseconds on ${gpu.adapter.name}${software ? ': NOT A HARDWARE GPU' : ''}\n`);
const row = startTable('Work', 'On the GPU', 'TIFF to TIFF, in memory', 'Peer (its time over ours)');
const fista = { method: 'fista', scene: 'spikes', psf, lambda: stack.calibration.lambda, iterations: 100 } as const;
await report(
  'FISTA, 100 layers',
  stack,
  fista,
  nativePeer('compiled PyTorch', 'fista 2000x129x129 100 layers compiled'),
);
// A network takes the same time whatever its weights.
const [bd2n2, drnn] = LEARNED_METHODS.map((method) => untrainedModel(requestFor(method, stack)));
await report('BD²N², 20 layers', stack, bd2n2, nativePeer('compiled PyTorch', 'bd2n2 2000x129x129 20 layers compiled'));
await report('DRNN for point sources', stack, drnn);

const layers = linearStart(kernelOf(psf), 0.1, { patch: 31, block: 11, hidden: Array(4).fill(1024) }, 1);
// Dense weights throughout, so that the comparison of outputs tests every product.
for (const { weight } of layers) for (let i = 0; i < weight.length; i++) weight[i] += (Math.random() - 0.5) / 50;
const patches = (Math.ceil((picture.source.info.width - 11) / 3) + 1) ** 2;
await report(
  "The paper's DRNN, stride 3",
  picture,
  { ...drnn, method: 'drnn', layers },
  {
    ...nativePeer('PyTorch', 'drnn 512x512 stride 3 f32'),
    'TensorFlow.js, the network alone': options.tensorflow
      ? await typical(await tensorflowRun(job, layers, patches))
      : undefined,
  },
);

for (const method of LEARNED_METHODS) {
  const request = requestFor(method, stack);
  await train(job, request, { steps: 1 });
  row(
    `Training ${METHOD_NAMES[method]}, simulation included`,
    significant(await milliseconds(() => train(job, request))),
    '',
    '',
  );
}
gpu.dispose();
