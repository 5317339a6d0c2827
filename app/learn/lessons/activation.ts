import type { LearnApi } from '../../../src/engine/learn/api.ts';
import { paperSetup } from './scenes.ts';

/** The solver's own shader. It keeps only the positive half for spikes, and the other half is its mirror image. */
export async function softThreshold(lab: LearnApi, lambda: number, inputs: number[]): Promise<number[]> {
  const solver = { method: 'ista', iterations: 1, lambda } as const;
  const sizes = await lab.activate(paperSetup([], 0), solver, 0, inputs.map(Math.abs));
  return sizes.map((size, i) => Math.sign(inputs[i]) * size);
}
