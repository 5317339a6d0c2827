// The solver with every layer kept, for showing.
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import type { Blur } from '../../operators/blur.ts';
import { gridLength } from '../../operators/grid.ts';
import type { Observation } from '../../operators/residual.ts';
import type { Layer } from './layers.ts';
import { createUnrolledSolver } from './solver.ts';
import type { SolverPlan } from './steps.ts';

/** Like all the values here, they lie on the blur's grid. */
export interface State {
  x: Float32Array;
  z: Float32Array;
}

export interface Recorder {
  /**
   * The start, and the state after each layer. It runs from the first layer that differs from the last time, so the
   * states before that are the same objects again.
   */
  record(job: Job, layers: Layer[]): Promise<State[]>;
  /** From the tape of a layer, counted from 1: its gradient step, and u, where that led. */
  read(layer: number): Promise<{ descent: Float32Array; u: Float32Array }>;
}

/** The observation must not change afterwards. */
export function createRecorder(arena: Arena, blur: Blur, observation: Observation, plan: SolverPlan): Recorder {
  const { gpu } = arena;
  const length = gridLength(blur.grid);
  const solver = createUnrolledSolver(arena, blur, observation, { ...plan, record: true });
  let recorded: { layers: string[]; states: State[] } = { layers: [], states: [] };

  const stateAfter = (layers: number): Promise<State> => {
    const buffers = [solver.estimate, solver.extrapolatedAfter(layers)];
    const state = Promise.all(buffers.map((buffer) => download(gpu, buffer, length))).then(([x, z]) => ({ x, z }));
    // It is awaited with the others, unless the job has failed by then.
    state.catch(() => undefined);
    return state;
  };

  return {
    async record(job, layers) {
      const keys = layers.map((layer) => JSON.stringify(layer));
      const kept = keys.findIndex((key, l) => key !== recorded.layers[l]);
      if (kept < 0) return recorded.states;
      recorded = { layers: keys.slice(0, kept), states: recorded.states.slice(0, kept + 1) };
      const states: (State | Promise<State>)[] = [...recorded.states];
      solver.setLayers(layers);
      if (states.length === 0) {
        await solver.start(job);
        states.push(stateAfter(0));
      } else {
        gpu.write(solver.estimate, recorded.states[kept].x);
        gpu.write(solver.extrapolatedAfter(kept), recorded.states[kept].z);
      }
      for (let l = kept; l < layers.length; l++) {
        await job.run(solver.byLayer[l]);
        states.push(stateAfter(l + 1));
      }
      recorded = { layers: keys, states: await Promise.all(states) };
      return recorded.states;
    },
    async read(layer) {
      const records = await download(gpu, solver.tape[layer - 1], 3 * length);
      const field = (place: number): Float32Array =>
        new Float32Array(length).map((_, i) => records[12 * (i >> 2) + 4 * place + (i & 3)]);
      return { u: field(0), descent: field(1) };
    },
  };
}
