// The methods beside their peers. Both sides start with their input on the GPU, and leave their output there.
import type { DenseLayer } from '../../src/core/model.ts';
import { kernelOf, type Psf } from '../../src/core/psf.ts';
import { seededRandom } from '../../src/core/random.ts';
import type { Scene } from '../../src/core/scene.ts';
import { sum } from '../../src/core/statistics.ts';
import { batchesOf } from '../../src/engine/batches.ts';
import { train } from '../../src/engine/training.ts';
import { Arena } from '../../src/gpu/arena.ts';
import type { Job } from '../../src/gpu/job.ts';
import { download } from '../../src/gpu/transfer.ts';
import { linearStart } from '../../src/methods/drnn/linear-start.ts';
import { createForward } from '../../src/methods/drnn/network.ts';
import { createPatchRestorer } from '../../src/methods/drnn/restorer.ts';
import { type Layer, learnedLayers, proximalLayers } from '../../src/methods/unrolled/layers.ts';
import { createUnrolledSolver } from '../../src/methods/unrolled/solver.ts';
import { untrainedBd2n2 } from '../../src/methods/unrolled/train.ts';
import { createBlur } from '../../src/operators/blur.ts';
import { type BandRow, fineAxis } from '../../src/operators/fine-axis.ts';
import { createFineBlur, fineGrid } from '../../src/operators/fine-blur.ts';
import { gridFor, gridLength, gridQuads, gridRows, toGrid } from '../../src/operators/grid.ts';
import { PAPER_SPIKES, simulatePairs } from '../../src/simulate/movies.ts';
import type { Ceilings } from './ceilings.ts';
import type { Peers } from './peers.ts';
import { type Row, timed, typical } from './timing.ts';

export interface Bench {
  job: Job;
  ceilings: Ceilings;
  peers?: Peers;
  torch: Record<string, number | undefined>;
}

const SIDE = 129;
const SIGMA = 1.1;
const psf: Psf = { kind: 'gaussian', sigma: SIGMA };
const kernel = kernelOf(psf);
const scene: Scene = {
  psf,
  noise: { sigma: 5, gain: 0 },
  sources: { density: 0.002, brightness: 180, spread: 0.3, onGrid: true },
};
/** A layer reads z, x and Hᵀy, and writes z and x. */
const BYTES_TO_A_CELL = 20;
const DISTINCT_FRAMES = 4;

export async function* kernelRows(bench: Bench): AsyncGenerator<Row> {
  const { job } = bench;
  const { software } = job.gpu.adapter;
  const fista = proximalLayers({ method: 'fista', scene: 'spikes', lambda: 3, iterations: 100 }, kernel);
  const learned = learnedLayers(untrainedBd2n2(scene, 20, 1));
  const frames = software ? 8 : 2000;
  yield unrolledRow(bench, 'FISTA', fista, frames, 1, 'fista 2000x129x129 100 layers compiled');
  yield unrolledRow(bench, 'BD²N²', learned, frames, 1, 'bd2n2 2000x129x129 20 layers compiled');
  yield unrolledRow(bench, 'BD²N², 3x grid', learned, frames / 4, 3, 'bd2n2 500x129x129 x3 grid 20 layers compiled');
  yield drnnRow(bench, software ? 128 : 512);

  for (const request of [{ method: 'bd2n2', layers: 20 }, { method: 'drnn' }] as const) {
    const run = (steps?: number): Promise<unknown> => train(job, { ...request, scene, seed: 1 }, { steps });
    await run(1);
    const work = `Training ${request.method === 'drnn' ? 'DRNN' : 'BD²N²'} for point sources, simulation included`;
    yield { part: 'kernels', work, milliseconds: await timed(run) };
  }
}

function nativePeer({ torch, job }: Bench, figure: string): Row['peers'] {
  return torch[figure] && !job.gpu.adapter.software ? { PyTorch: torch[figure] } : {};
}

function unrolledRow(
  bench: Bench,
  name: string,
  layers: Layer[],
  frames: number,
  zoom: number,
  figure: string,
): Promise<Row> {
  const { job, ceilings, peers } = bench;
  return Arena.during(job.gpu, async (arena) => {
    const size = { width: SIDE, height: SIDE };
    const distinct = simulatePairs({ ...PAPER_SPIKES, ...size, psf }, 0, DISTINCT_FRAMES).observed;
    const input = new Float32Array(frames * SIDE * SIDE).map((_, i) => distinct[i % distinct.length]);
    const activation = layers[0].activations[0].coefficients.length > 0 ? 'let' : 'soft-threshold';
    const batches = batchesOf({ first: 0, count: frames }, { width: zoom * SIDE, height: zoom * SIDE }, job.gpu);
    const solvers = batches.map(({ first, count }) => {
      const grid = gridFor(size, count, kernel);
      const values = arena.filled('frames', toGrid(grid, input.subarray(first * SIDE * SIDE)));
      const blur = zoom === 1 ? createBlur(arena, grid, kernel) : createFineBlur(arena, grid, { zoom, width: SIGMA });
      return createUnrolledSolver(arena, blur, { values }, { scene: 'spikes', activation, layers });
    });
    const milliseconds = await typical(async () => {
      for (const solver of solvers) await solver.run(job);
      await job.gpu.settled();
    });

    const camera = gridFor(size, 1, kernel);
    const one = fineGrid(camera, zoom);
    const [cells, pitch] = [gridRows(one), 4 * gridQuads(one)];
    const padded = await download(job.gpu, solvers[0].estimate, gridLength(one));
    const expected = padded.filter((_, i) => i % pitch < cells);
    const plan = { frames, pixels: SIDE, cells, layers, ...matricesOf(camera.margin, zoom) };
    const beside = await peers?.({ network: 'unrolled', plan, input, shape: [frames, SIDE, SIDE], expected });
    const bytes = BYTES_TO_A_CELL * frames * (zoom * SIDE) ** 2 * layers.length;
    return {
      part: 'kernels',
      work: `${name}, ${frames} × ${SIDE}², ${layers.length} layers`,
      milliseconds,
      peers: { ...nativePeer(bench, figure), ...beside },
      floor: { of: 'copying', milliseconds: bytes / ceilings.bytesPerMs },
    };
  });
}

/** One axis of the blur and of the way back, dense, to multiply rows by from the right. */
function matricesOf(margin: number, zoom: number): { forward: Float32Array; backward: Float32Array } {
  const cells = zoom * (SIDE + 2 * margin);
  const dense = (rows: BandRow[], columns: number): Float32Array =>
    new Float32Array(rows.length * columns).map((_, i) => {
      const { first, weights } = rows[i % rows.length];
      return weights[Math.floor(i / rows.length) - first] ?? 0;
    });
  if (zoom > 1) {
    const { forward, backward } = fineAxis(SIDE, margin, { zoom, width: SIGMA });
    return { forward: dense(forward, cells), backward: dense(backward, SIDE) };
  }
  const weights = kernel.factors?.row as Float64Array;
  const shifted = (count: number, by: number): BandRow[] =>
    Array.from({ length: count }, (_, i) => ({ first: i + by - (weights.length >> 1), weights }));
  return { forward: dense(shifted(SIDE, margin), cells), backward: dense(shifted(cells, -margin), SIDE) };
}

/** The paper's network at stride 3. The browser peers run the network alone, and are spared the patches. */
function drnnRow(bench: Bench, side: number): Promise<Row> {
  const { job, ceilings, peers } = bench;
  return Arena.during(job.gpu, async (arena) => {
    const random = seededRandom(1);
    const noise = (length: number): Float32Array => new Float32Array(length).map(() => random.uniform());
    const layers: DenseLayer[] = linearStart(kernel, 0.1, { patch: 31, block: 11, hidden: Array(4).fill(1024) }, 1);
    // Dense weights throughout, so that the comparison of outputs tests every product.
    for (const { weight } of layers) for (let i = 0; i < weight.length; i++) weight[i] += random.uniform(-0.01, 0.01);
    const grid = gridFor({ width: side, height: side }, 1, kernel);
    const restorer = createPatchRestorer(arena, grid, arena.filled('image', noise(gridLength(grid))), {
      layers,
      scale: 1,
    });
    const milliseconds = await typical(() => restorer.run(job).then(() => job.gpu.settled()));

    const patches = (Math.ceil((side - 11) / 3) + 1) ** 2;
    const input = noise(patches * layers[0].inputs);
    const { activations, forward } = createForward(arena, layers, 4);
    job.gpu.write(activations[0], input.subarray(0, layers[0].inputs));
    await job.run(forward);
    const expected = await download(job.gpu, activations[layers.length], 11 * 11);
    const beside = await peers?.({
      network: 'dense',
      plan: layers,
      input,
      shape: [patches, layers[0].inputs],
      expected,
    });
    const products = patches * sum(layers.map(({ weight }) => weight.length));
    return {
      part: 'kernels',
      work: `The paper's DRNN, ${side}², stride 3`,
      milliseconds,
      peers: { ...nativePeer(bench, 'drnn 512x512 stride 3 f32'), ...beside },
      floor: { of: 'matrix products', milliseconds: products / ceilings.productsPerMs },
    };
  });
}
