import samplingSource from '../../../shaders/drnn/sampling.wgsl?raw';
import hashSource from '../../../shaders/hash.wgsl?raw';
import type { DrnnModel } from '../../core/model.ts';
import { type Kernel, kernelOf, psfWidth } from '../../core/psf.ts';
import type { FramePairs, Scene } from '../../core/scene.ts';
import { dot, significant } from '../../core/statistics.ts';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { gridUniform, toGrid } from '../../operators/grid.ts';
import { adamStep } from '../../optimizers/adam.ts';
import { createSnapshot } from '../../optimizers/snapshot.ts';
import { createDot } from '../../optimizers/vectors.ts';
import { trainingDensity } from '../../simulate/training-pairs.ts';
import { type Backpropagation, createBackpropagation } from './backpropagation.ts';
import { extractPatches } from './extract.ts';
import { kernelReach } from './kernel-reach.ts';
import { type DrnnShape, linearStart } from './linear-start.ts';
import { flatten, layoutOf, unflatten } from './network.ts';
import { keepingBest, scheduled, type Trainer } from './training-loop.ts';

export const DRNN_PLAN = { steps: 3000, rate: 4e-3 };
const BATCH = 256;
const CHECKPOINTS = 20;
const HELD_OUT = { share: 1 / 8, patches: 8192 };
/** The network works on data divided by this many times the sources' root mean square. */
const SCALE_IN_RMS = 3;

const samplingShader = { label: 'sampling', sources: [hashSource, samplingSource] };

/** The closed-form linear restoration, as a network. */
export function untrainedDrnn(scene: Scene, seed: number): DrnnModel {
  const { psf, noise, sources } = scene;
  const kernel = kernelOf(psf);
  const density = trainingDensity(scene);
  const signalVariance = density * sources.brightness ** 2 * Math.exp(2 * sources.spread ** 2);
  const noiseVariance = noise.sigma ** 2 + noise.gain * density * sources.brightness;
  return {
    method: 'drnn',
    scene: 'spikes',
    psf,
    noise,
    scale: significant(SCALE_IN_RMS * Math.sqrt(signalVariance)),
    layers: linearStart(kernel, noiseVariance / signalVariance, shapeFor(kernel, psfWidth(psf)), seed),
    training: {
      sources,
      optimizer: 'adam',
      seed,
      steps: 0,
      plannedSteps: DRNN_PLAN.steps,
      rate: DRNN_PLAN.rate,
      frames: 0,
      loss: null,
    },
  };
}

/** Point sources need far less than the paper's network. The patch meets its equation 4: d̃ ≥ d + k − 1. */
function shapeFor(kernel: Kernel, width: number): DrnnShape {
  const radius = kernelReach(kernel);
  const block = width < 2.2 ? 3 : 5;
  return { patch: block + 2 * Math.max(4, radius), block, hidden: Array(4).fill(block === 3 ? 64 : 96) };
}

/** Adam on random patches, from the steps that `start` has taken. At each checkpoint it yields the best network so far on held-out ones. */
export async function* trainDrnn(
  job: Job,
  arena: Arena,
  start: DrnnModel,
  pairs: FramePairs,
): AsyncGenerator<DrnnModel> {
  const { gpu } = arena;
  const { steps, plannedSteps, seed, rate = DRNN_PLAN.rate } = start.training;
  const layout = layoutOf(start.layers);
  const { patch, block } = layout;
  const grid = { ...pairs, margin: 0 };
  const gridBuffer = arena.uniform('grid', gridUniform(grid));
  const observed = arena.filled('observed', toGrid(grid, pairs.observed, 1 / start.scale));
  const truth = arena.filled('truth', toGrid(grid, pairs.truth, 1 / start.scale));
  const parameters = arena.filled('parameters', flatten(start.layers, 1));
  const stepsTaken = arena.filled('steps taken', Uint32Array.of(steps));

  const lines = pairs.frames * Math.max(1, pairs.height - block + 1);
  const trainingLines = Math.max(1, Math.floor(lines * (1 - HELD_OUT.share)));
  const draw = (batch: Backpropagation, count: number, from: number, to: number, clock: GPUBuffer): Dispatch[] => {
    const sampling = arena.uniform('sampling', packUniform([block, seed, from, to - from]));
    const placement = { shader: samplingShader, bindings: { grid: gridBuffer, sampling, steps_taken: clock } };
    return [
      extractPatches(arena, placement, { count, size: patch, block }, { frames: observed, patches: batch.patches }),
      extractPatches(arena, placement, { count, size: block, block }, { frames: truth, patches: batch.targets }),
      ...batch.forward,
    ];
  };

  const batch = createBackpropagation(arena, layout, parameters, BATCH);
  const ratesUnder = (peak: number): number[] =>
    Array.from({ length: plannedSteps }, (_, i) => scheduled(peak, (i + 0.5) / plannedSteps));
  const adam = adamStep(arena, { parameters, gradient: batch.gradient, stepsTaken }, ratesUnder(rate));
  const step = [...draw(batch, BATCH, 0, trainingLines, stepsTaken), ...batch.backward, ...adam.dispatches];

  const heldOut = createBackpropagation(arena, layout, parameters, HELD_OUT.patches);
  const stoppedClock = arena.storage('stopped clock', 1);
  const validation = draw(heldOut, HELD_OUT.patches, Math.min(trainingLines, lines - 1), lines, stoppedClock);
  const heldOutLoss = async (): Promise<number> => {
    await job.run(validation);
    const errors = await download(gpu, heldOut.targets, heldOut.targets.size / 4);
    return (dot(errors, errors) * start.scale ** 2) / (HELD_OUT.patches * block * block);
  };

  const dotOfParameters = createDot(arena, layout.length);
  let scheduledFor = rate;
  const trainer: Trainer = {
    step: (_index, _progress, peak) => {
      if (peak !== scheduledFor) adam.setRates(ratesUnder(peak));
      scheduledFor = peak;
      return job.run(step);
    },
    snapshot: createSnapshot(arena, [parameters, ...adam.moments]),
    squaredNorm: () => dotOfParameters(job, parameters, parameters),
    heldOutLoss,
    layers: async () => unflatten(await download(gpu, parameters, layout.length), start.layers),
  };
  const budget = { steps: plannedSteps, checkpoints: CHECKPOINTS };
  for await (const { layers, ...progress } of keepingBest(trainer, { layers: start.layers, steps, rate }, budget))
    yield { ...start, layers, training: { ...start.training, ...progress, frames: pairs.frames } };
}
