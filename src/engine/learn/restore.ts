import { kernelOf, type Psf } from '../../core/psf.ts';
import type { SceneKind } from '../../core/scene.ts';
import type { Plane } from '../../core/stack.ts';
import { dot, meanSquaredDifference, psnr, sum } from '../../core/statistics.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { createRestorer, type Restorer } from '../../methods/restorer.ts';
import { createUnrolledSolver } from '../../methods/unrolled/solver.ts';
import { type Blur, createBlur } from '../../operators/blur.ts';
import { createFrameReader, createImageLoader, PLAIN_TONE } from '../../operators/frames.ts';
import { type Grid, gridFor, gridLength, toGrid } from '../../operators/grid.ts';
import type { Observation } from '../../operators/residual.ts';
import type { Exposure, Restored, Setup, Solver, TracedLayer, Unrolled } from './api.ts';
import { expose, WHITE } from './expose.ts';
import type { Materials } from './materials.ts';
import { patchModel, sceneKindOf, unrolledPlan } from './plans.ts';

/** What one experiment works with. */
export interface Bench {
  job: Job;
  arena: Arena;
  materials: Materials;
}

/** Only keeps an exact zero of the transfer function from giving NaN. */
const INVERSE = { blur: 'adjoint', damping: { flat: 1e-20, slope: 0 } } as const;
const NO_BLUR: Psf = { kind: 'gaussian', sigma: 1, size: 1 };

export async function restore(bench: Bench, setup: Setup, solver: Solver): Promise<Restored> {
  const exposure = await expose(bench.job, bench.materials, setup);
  const told = { ...setup, psf: solver.psf ?? setup.psf };
  const { grid, restorer } = await restorerFor(bench, told, exposure.observed, solver);
  await restorer.run(bench.job);
  return (await judged(bench, grid, told.psf, restorer.estimate, exposure))[0];
}

export async function trace(bench: Bench, setup: Setup, solver: Unrolled): Promise<TracedLayer[]> {
  const { job, arena, materials } = bench;
  const exposure = await expose(job, materials, setup);
  const plan = await unrolledPlan(materials, setup, solver);
  const { blur, observation } = await staged(bench, exposure.observed, setup.psf, plan.scene);
  const unrolled = createUnrolledSolver(arena, blur, observation, { ...plan, record: true });
  await unrolled.run(job);

  // The layers become the frames of one batch, after the start.
  const length = gridLength(blur.grid);
  const grid = { ...blur.grid, frames: plan.layers.length + 1 };
  const gathered = arena.storage('tapes', 3 * length * plan.layers.length);
  for (const [l, tape] of unrolled.tape.entries())
    job.gpu.commands().copyBufferToBuffer(tape, 0, gathered, l * tape.size, tape.size);
  const records = await download(job.gpu, gathered, gathered.size / 4);
  const [estimates, inputs] = [0, 1].map(() => new Float32Array(gridLength(grid)));
  if (unrolled.steps.start) estimates.set(await download(job.gpu, unrolled.steps.start, length));
  for (let i = 0; i < records.length / 3; i++) {
    // A record is a quad each of u, the descent and the change of x.
    const at = 12 * (i >> 2) + (i & 3);
    inputs[length + i] = records[at];
    estimates[length + i] = estimates[i] + records[at + 8];
  }
  const layers = await judged(bench, grid, setup.psf, arena.filled('estimates', estimates), exposure);
  const inputPlanes = await planesOf(arena, grid, arena.filled('inputs', inputs));
  return layers.map((layer, l) => ({
    ...layer,
    input: inputPlanes[l],
    misfit: dot(layer.residual.values, layer.residual.values) / 2,
    light: sum(estimates.subarray(l * length, (l + 1) * length).map(Math.abs)),
  }));
}

/** With no blur and a step of 1, a first layer gives its activation of the frame. */
export async function activate(
  bench: Bench,
  setup: Setup,
  solver: Unrolled,
  layer: number,
  inputs: number[],
): Promise<number[]> {
  const { activation, layers } = await unrolledPlan(bench.materials, setup, solver);
  const ramp = { width: inputs.length, height: 1, values: Float32Array.from(inputs) };
  const { blur, observation } = await staged(bench, ramp, NO_BLUR, 'spikes');
  const alone = { step: 1, momentum: 0, activations: layers[layer].activations.slice(0, 1) };
  const unrolled = createUnrolledSolver(bench.arena, blur, observation, {
    scene: 'spikes',
    activation,
    layers: [alone],
  });
  await unrolled.run(bench.job);
  return Array.from((await planesOf(bench.arena, blur.grid, unrolled.estimate))[0].values);
}

async function restorerFor(
  bench: Bench,
  setup: Setup,
  observed: Plane,
  solver: Solver,
): Promise<{ grid: Grid; restorer: Restorer }> {
  const { arena, materials } = bench;
  const { psf } = setup;
  if (solver.method === 'inverse') {
    const { blur, observation } = await staged(bench, observed, psf, 'spikes');
    const estimate = arena.storage('estimate', gridLength(blur.grid));
    const dispatches = blur.apply(INVERSE, observation.values, estimate);
    return { grid: blur.grid, restorer: { estimate, run: (job) => job.run(dispatches) } };
  }
  if (solver.method === 'wiener' || solver.method === 'drnn') {
    const recipe =
      solver.method === 'drnn' ? await patchModel(materials, solver) : { ...solver, psf, scene: sceneKindOf(setup) };
    const { blur, observation } = await staged(bench, observed, psf, recipe.scene);
    return { grid: blur.grid, restorer: createRestorer(arena, blur.grid, observation, recipe) };
  }
  const plan = await unrolledPlan(materials, setup, solver);
  const { blur, observation } = await staged(bench, observed, psf, plan.scene);
  return { grid: blur.grid, restorer: createUnrolledSolver(arena, blur, observation, plan) };
}

async function staged(
  { job, arena }: Bench,
  observed: Plane,
  psf: Psf,
  scene: SceneKind,
): Promise<{ blur: Blur; observation: Observation }> {
  const kernel = kernelOf(psf);
  const grid = gridFor(observed, 1, kernel, scene);
  const blur = createBlur(arena, grid, kernel);
  if (scene === 'spikes')
    return { blur, observation: { values: arena.filled('frame', toGrid(grid, observed.values)) } };
  const loader = createImageLoader(arena, grid, 'float32', PLAIN_TONE);
  await loader.load(job, observed.values);
  return { blur, observation: loader };
}

/** Each frame of `estimates` against the truth and the data. */
async function judged(
  { job, arena }: Bench,
  grid: Grid,
  psf: Psf,
  estimates: GPUBuffer,
  { truth, observed }: Exposure,
): Promise<Restored[]> {
  const reblurred = arena.storage('reblurred', gridLength(grid));
  await job.run(createBlur(arena, grid, kernelOf(psf)).apply('forward', estimates, reblurred));
  const [found, explained] = await Promise.all([estimates, reblurred].map((buffer) => planesOf(arena, grid, buffer)));
  return found.map((estimate, frame) => {
    return {
      estimate,
      residual: { ...observed, values: observed.values.map((value, i) => value - explained[frame].values[i]) },
      psnr: psnr(meanSquaredDifference(estimate.values, truth.values), WHITE),
    };
  });
}

async function planesOf(arena: Arena, grid: Grid, buffer: GPUBuffer): Promise<Plane[]> {
  const { width, height, frames } = grid;
  const values = await createFrameReader(arena, grid, buffer)(frames);
  const pixels = width * height;
  return Array.from({ length: frames }, (_, i) => ({
    width,
    height,
    values: values.slice(i * pixels, (i + 1) * pixels),
  }));
}
