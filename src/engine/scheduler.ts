import type { Gpu } from '../gpu/gpu.ts';
import { Job } from '../gpu/job.ts';

/** Most urgent first. */
const PRIORITIES = ['preview', 'batch', 'training'] as const;
type Priority = (typeof PRIORITIES)[number];

/** Between its slices, a job waits until no more urgent one is running. */
export class Scheduler {
  private readonly running = new Map<Promise<unknown>, Priority>();

  constructor(private readonly gpu: Gpu) {}

  async run<T>(priority: Priority, work: (job: Job) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = work(new Job(this.gpu, { signal, waitForTurn: () => this.turnOf(priority, signal) }));
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => this.running.delete(ended));
    this.running.set(ended, priority);
    return result;
  }

  /** One wait only: a stream of previews, as in playback, then still lets a slice through between two of them. */
  private async turnOf(priority: Priority, signal?: AbortSignal): Promise<void> {
    const ahead = [...this.running].filter(([, other]) => PRIORITIES.indexOf(other) < PRIORITIES.indexOf(priority));
    if (!signal?.aborted) await Promise.all(ahead.map(([ended]) => ended));
  }
}
