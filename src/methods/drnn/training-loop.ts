// What all training of a DRNN has in common: the schedule, the checkpoints, and keeping the best network.
import type { DenseLayer } from '../../core/model.ts';
import { significant } from '../../core/statistics.ts';
import type { Snapshot } from '../../optimizers/snapshot.ts';

export interface Trainer {
  /** `progress` runs from 0 to 1 over the whole budget. `rate` is the peak of the schedule. */
  step(index: number, progress: number, rate: number): Promise<void>;
  /** Of the parameters and the optimizer's moments. */
  snapshot: Snapshot;
  heldOutLoss(): Promise<number>;
  /** Of the parameters. */
  squaredNorm(): Promise<number>;
  /** The network as it stands. */
  layers(): Promise<DenseLayer[]>;
}

/** Training ends when either `steps` in all are taken or `seconds` more have passed. One may be infinite. */
export interface Budget {
  steps: number;
  seconds?: number;
  checkpoints: number;
  mostStepsApart?: number;
}

/** The best network so far. Under a limit of time, `plannedSteps` is a forecast. */
export interface Progress {
  layers: DenseLayer[];
  loss: number;
  steps: number;
  plannedSteps: number;
  /** The peak rate, which is cut each time that training diverges. */
  rate: number;
}

const WARM_UP_SHARE = 0.03;
/**
 * A held-out loss this many times the best is no passing bump. The loss alone does not tell, because some adapters'
 * max() drops a NaN, and a ruined network then gives zeros. So the weights must not have leapt either.
 */
const DIVERGED = { timesBest: 10, timesSquaredNorm: 1e4, rateCut: 0.1 };

/** A short rise, then a straight fall to zero. */
export function scheduled(peakRate: number, progress: number): number {
  return peakRate * Math.min(1, progress / WARM_UP_SHARE) * (1 - progress);
}

/**
 * `start` is the network to beat. Without a `loss`, it is the trainer's own. Training that diverges goes back to the
 * last checkpoint at which it had not, and on at a lower rate.
 */
export async function* keepingBest(
  trainer: Trainer,
  start: Pick<Progress, 'layers' | 'steps' | 'rate'> & { loss?: number },
  { steps: mostSteps, seconds = Number.POSITIVE_INFINITY, checkpoints, mostStepsApart = mostSteps }: Budget,
): AsyncGenerator<Progress> {
  const began = performance.now();
  let best = { layers: start.layers, loss: start.loss ?? (await trainer.heldOutLoss()) };
  let { steps, rate } = start;
  let goodNorm = await trainer.squaredNorm();
  trainer.snapshot.save();
  const before = steps / mostSteps;
  const byTime = (): number => before + ((1 - before) * (performance.now() - began)) / (1000 * seconds);

  for (let done = steps >= mostSteps; !done; ) {
    const [from, timeFrom] = [steps, byTime()];
    const until = from + Math.min(mostStepsApart, Math.ceil(mostSteps / checkpoints));
    do {
      await trainer.step(steps, Math.min(1, Math.max((steps + 0.5) / mostSteps, byTime())), rate);
      done = ++steps >= mostSteps || byTime() >= 1;
    } while (!done && steps < until && byTime() < timeFrom + 1 / checkpoints);
    const norm = await trainer.squaredNorm();
    const loss = norm <= DIVERGED.timesSquaredNorm * goodNorm ? await trainer.heldOutLoss() : Number.NaN;
    if (loss < best.loss) best = { layers: await trainer.layers(), loss };
    if (loss <= DIVERGED.timesBest * best.loss) {
      goodNorm = norm;
      trainer.snapshot.save();
    } else {
      trainer.snapshot.restore();
      rate = significant(rate * DIVERGED.rateCut);
    }
    const forecast = Number.isFinite(seconds) ? Math.max(steps + 1, Math.round(steps / byTime())) : mostSteps;
    yield { ...best, steps, rate, plannedSteps: done ? steps : Math.min(mostSteps, forecast) };
  }
}
