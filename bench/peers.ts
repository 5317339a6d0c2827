import { execFileSync, execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { DenseLayer } from '../src/core/model.ts';
import { dot } from '../src/core/statistics.ts';
import { Arena } from '../src/gpu/arena.ts';
import type { Gpu } from '../src/gpu/gpu.ts';
import type { Job } from '../src/gpu/job.ts';
import { download } from '../src/gpu/transfer.ts';
import { flatten, forwardPass, layoutOf } from '../src/methods/drnn/network.ts';

type TensorflowNetwork = (
  gpu: Gpu,
  layers: DenseLayer[],
  patches: Float32Array,
  rows: number,
) => Promise<{ output: Float32Array; run(): Promise<void> }>;

/** The figures of a Python script that prints `{"<workload>": milliseconds}`, by workload. */
export function torchFigures(script: string): Record<string, number | undefined> {
  return JSON.parse(execFileSync('python3', [script], { encoding: 'utf8' }));
}

/** One run of the network alone in TensorFlow.js, once its output has been seen to agree with Resolvent's. */
export async function tensorflowRun(job: Job, layers: DenseLayer[], rows: number): Promise<() => Promise<void>> {
  const folder = resolve('bench/peers');
  if (!existsSync(`${folder}/node_modules`))
    execSync('npm install --no-package-lock', { cwd: folder, stdio: ['ignore', 2, 2] });
  const network: TensorflowNetwork = createRequire(`${folder}/`)('./tensorflow.cjs');
  const [{ inputs }, { outputs }] = [layers[0], layers[layers.length - 1]];
  const patches = Float32Array.from({ length: rows * inputs }, Math.random);
  const peer = await network(job.gpu, layers, patches, rows);

  const checked = 4;
  const ours = await Arena.during(job.gpu, async (arena) => {
    const layout = layoutOf(layers);
    const padded = new Float32Array(checked * layout.layers[0].inputs);
    for (let row = 0; row < checked; row++)
      padded.set(patches.subarray(row * inputs, (row + 1) * inputs), row * layout.layers[0].inputs);
    const activations = [
      arena.filled('patches', padded),
      ...layout.layers.map((layer) => arena.storage('units', checked * layer.outputs)),
    ];
    await job.run(forwardPass(arena, layout, arena.filled('parameters', flatten(layers, 1)), activations, checked));
    return download(job.gpu, activations[layers.length], outputs);
  });
  const difference = ours.map((value, i) => value - peer.output[i]);
  if (!(dot(difference, difference) < 1e-8 * dot(ours, ours))) throw new Error('TensorFlow.js and Resolvent disagree.');
  return peer.run;
}
