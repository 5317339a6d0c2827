// Training a small BD²N², and looking inside DRNN.
import { crop } from '../../calibrate/sample.ts';
import type { Bd2n2Model, DenseLayer } from '../../core/model.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { Plane } from '../../core/stack.ts';
import { clamp } from '../../core/statistics.ts';
import type { Point } from '../../core/view.ts';
import { download } from '../../gpu/transfer.ts';
import { createForward, layoutOf, roundUp } from '../../methods/drnn/network.ts';
import { trainBd2n2, untrainedBd2n2 } from '../../methods/unrolled/train.ts';
import { simulatePairs } from '../../simulate/movies.ts';
import type { Course, PatchNetwork, Setup } from './api.ts';
import { expose } from './expose.ts';
import { patchModel, spikesScene } from './plans.ts';
import type { Bench } from './restore.ts';

/** For each step. Few enough to train while a student reads. */
const FRAMES = { kind: 'spikes', width: 48, height: 48, frames: 4, count: 24 } as const;

export async function train({ job, arena }: Bench, { psf, noise, layers, steps, seed }: Course): Promise<Bd2n2Model[]> {
  const start = untrainedBd2n2(spikesScene(psf, noise), layers, seed);
  start.training.plannedSteps = steps;
  if (steps === 0) return [start];
  const pairsFor = (step: number): FramePairs =>
    simulatePairs({ ...FRAMES, psf, noise, seed }, step * FRAMES.frames, FRAMES.frames);
  const models = [start];
  for await (const model of trainBd2n2(job, arena, start, pairsFor(0), pairsFor)) {
    if (model.training.steps > 0) models.push(model);
  }
  return models;
}

export async function dualPathway(bench: Bench, t: number, inputs: number[]): Promise<number[]> {
  const unit = { inputs: 1, outputs: 1, weight: Float32Array.of(1), bias: Float32Array.of(0), t: Float32Array.of(t) };
  const [outputs] = await passed(
    bench,
    [unit],
    1,
    inputs.map((input) => [input]),
  );
  return outputs.map(([output]) => output);
}

export async function inspect(
  bench: Bench,
  setup: Setup,
  network: PatchNetwork,
  centre: Point,
): Promise<{ stages: Plane[]; at: Point }> {
  const { observed } = await expose(bench.job, bench.materials, setup);
  const { layers, scale } = await patchModel(bench.materials, network);
  const side = layoutOf(layers).patch;
  const [left, top] = [centre.x, centre.y].map((place) => clamp(place - (side >> 1), 0, observed.width - side));
  const patch = crop(observed, { left, top, width: side, height: side });
  const squares = (await passed(bench, layers, scale, [patch.values])).map(([values]) => {
    const width = Math.sqrt(values.length);
    return { width, height: width, values };
  });
  return { stages: [patch, ...squares], at: { x: left + (side >> 1), y: top + (side >> 1) } };
}

/** Each layer's outputs for each row of inputs. */
async function passed(
  { job, arena }: Bench,
  layers: DenseLayer[],
  scale: number,
  rows: ArrayLike<number>[],
): Promise<Float32Array[][]> {
  const count = roundUp(rows.length, 4);
  const { layout, activations, forward } = createForward(arena, layers, count, scale);
  const first = new Float32Array(count * layout.layers[0].inputs);
  for (const [i, row] of rows.entries()) first.set(row, i * layout.layers[0].inputs);
  job.gpu.write(activations[0], first);
  await job.run(forward);
  return Promise.all(
    layout.layers.map(async ({ outputs: padded }, l) => {
      const values = await download(job.gpu, activations[l + 1], count * padded);
      return rows.map((_, i) => values.slice(i * padded, i * padded + layers[l].outputs));
    }),
  );
}
