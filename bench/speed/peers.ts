import { execFileSync, execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { messageOf } from '../../src/core/errors.ts';
import { dot } from '../../src/core/statistics.ts';
import type { Gpu } from '../../src/gpu/gpu.ts';
import { type Row, typical } from './timing.ts';

const FOLDER = resolve('bench/peers');
const LIBRARIES = { 'TensorFlow.js': 'tensorflow', 'jax-js': 'jax' };
/** Relative. The fine grid's bands are cut off, where a peer's matrices are whole. */
const AGREEMENT = 0.01;

/** One of networks.cjs, with its input and the first values of Resolvent's output. */
export interface PeerWork {
  network: 'dense' | 'unrolled';
  plan: unknown;
  input: Float32Array;
  shape: number[];
  expected: Float32Array;
}

export type Peers = (work: PeerWork) => Promise<NonNullable<Row['peers']>>;

type Library = (
  define: (operations: unknown) => unknown,
  input: Float32Array,
  shape: number[],
) => Promise<{ output: Float32Array; run(): Promise<void> }>;

/** The browser libraries, on the same adapter. One is timed only once its output agrees with Resolvent's. */
export function browserPeers(gpu: Gpu): Peers {
  if (!existsSync(`${FOLDER}/node_modules`))
    execSync('npm install --no-package-lock', { cwd: FOLDER, stdio: ['ignore', 2, 2] });
  const load = createRequire(`${FOLDER}/`);
  // They look for a browser's GPU.
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: gpu.instance, userAgent: '' } });
  const started: Record<string, Promise<Library>> = {};
  return async ({ network, plan, input, shape, expected }) => {
    const times: NonNullable<Row['peers']> = {};
    for (const [name, file] of Object.entries(LIBRARIES)) {
      try {
        started[name] ??= load(`./${file}.cjs`)(gpu);
        const define = (operations: unknown): unknown => load('./networks.cjs')[network](operations, plan);
        const { output, run } = await (await started[name])(define, input, shape);
        const difference = expected.map((value, i) => value - output[i]);
        const agrees = dot(difference, difference) < AGREEMENT ** 2 * dot(expected, expected);
        times[name] = agrees ? await typical(run) : 'disagrees';
      } catch (error) {
        // After a failure it may never answer again.
        started[name] = Promise.resolve(() => Promise.reject(error));
        times[name] = `failed: ${messageOf(error).split('\n')[0]}`;
      }
    }
    return times;
  };
}

/** The figures of a Python script that prints `{"<workload>": milliseconds}`, by workload. */
export function torchFigures(script: string): Record<string, number | undefined> {
  return JSON.parse(execFileSync('python3', [script], { encoding: 'utf8' }));
}
