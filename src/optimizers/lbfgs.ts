// Minibatch L-BFGS, as in the DRNN paper: a few iterations on one batch, then on to the next.
// Liu and Nocedal, "On the limited memory BFGS method for large scale optimization", 1989.
import type { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import type { Objective, Optimizer } from './optimizer.ts';
import { createDot, createScaleAdd } from './vectors.ts';

export const LBFGS_ITERATIONS = 2;
const MEMORY = 20;
/** Armijo's rule: a step must gain this share of what the slope promises, or it is cut. */
const LINE_SEARCH = { share: 1e-4, cut: 0.3, tries: 8 };
/** With no curvature known, the first step aims to take off this share of the loss. */
const FIRST_GAIN = 0.05;

/** A step s and the change y in the gradient. Both ends are from one batch, so pairs stay of use on the next. */
interface Pair {
  s: GPUBuffer;
  y: GPUBuffer;
  sy: number;
  yy: number;
}

/** A step's rate is the share of the quasi-Newton step that is tried first. A checkpoint does not keep the pairs. */
export function createLbfgs(arena: Arena, objective: Objective, iterations = LBFGS_ITERATIONS): Optimizer {
  const { parameters, gradient } = objective;
  const length = parameters.size / 4;
  const [dot, scaleAdd] = [createDot(arena, length), createScaleAdd(arena, length)];
  const add = (job: Job, gain: number, x: GPUBuffer, keep: number, y: GPUBuffer): Promise<void> =>
    job.run([scaleAdd.set(gain, keep).bind(x, y)]);
  const vector = (label: string): GPUBuffer => arena.storage(label, length);
  const [direction, origin] = [vector('direction'), vector('origin')];
  const pairs: Pair[] = [];
  let spare: Pick<Pair, 's' | 'y'> | undefined;

  const evaluate = async (job: Job): Promise<number> => {
    await job.run(objective.evaluate);
    return objective.loss(job);
  };

  /** The two-loop recursion, which leaves −Hg in `direction`. */
  const findDirection = async (job: Job, loss: number): Promise<void> => {
    const newest = pairs.at(-1);
    const scale = newest ? newest.sy / newest.yy : (FIRST_GAIN * loss) / (await dot(job, gradient, gradient));
    await add(job, -scale, gradient, 0, direction);
    // The first loop is linear, so the initial Hessian's scale can go in before it.
    const alphas: number[] = [];
    for (const { s, y, sy } of pairs.toReversed()) {
      alphas.unshift((await dot(job, s, direction)) / sy);
      await add(job, -alphas[0], y, 1, direction);
    }
    for (const [i, { s, y, sy }] of pairs.entries())
      await add(job, alphas[i] / scale - (await dot(job, y, direction)) / sy, s, 1, direction);
  };

  /** The new loss, or null if no step was found, and then the parameters are as they were. */
  const iterate = async (job: Job, loss: number, rate: number): Promise<number | null> => {
    await findDirection(job, loss);
    const slope = await dot(job, gradient, direction);
    if (!(slope < 0)) return null;
    spare ??= { s: vector('step'), y: vector('change of gradient') };
    const { s, y } = spare;
    await add(job, 1, parameters, 0, origin);
    await add(job, 1, gradient, 0, y);
    for (let tries = 0, share = rate; tries < LINE_SEARCH.tries; tries++, share *= LINE_SEARCH.cut) {
      await add(job, share, direction, 0, s);
      await add(job, 1, s, 1, parameters);
      const reached = await evaluate(job);
      if (reached <= loss + LINE_SEARCH.share * share * slope) {
        await add(job, 1, gradient, -1, y);
        const [sy, yy] = [await dot(job, s, y), await dot(job, y, y)];
        // Only positive curvature keeps H positive definite.
        if (sy > 0) spare = pairs.push({ s, y, sy, yy }) > MEMORY ? pairs.shift() : undefined;
        return reached;
      }
      await add(job, 1, origin, 0, parameters);
    }
    return null;
  };

  return {
    state: [],
    step: async (job, _, rate) => {
      let loss: number | null = await evaluate(job);
      for (let i = 0; i < iterations && loss !== null; i++) loss = await iterate(job, loss, rate);
    },
  };
}
