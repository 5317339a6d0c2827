import type { Gpu } from '../gpu/gpu.ts';
import { Job } from '../gpu/job.ts';
import { GpuKeeper, type KeeperEvents } from '../gpu/keeper.ts';

/** Most urgent first. */
const PRIORITIES = ['preview', 'batch', 'training'] as const;
type Priority = (typeof PRIORITIES)[number];

/** Between its slices, a job waits until no more urgent one is running. */
export class Scheduler {
  private readonly running = new Map<Promise<unknown>, Priority>();
  private readonly keeper: GpuKeeper;

  constructor(gpu: Gpu, events?: KeeperEvents) {
    this.keeper = new GpuKeeper(gpu, events);
  }

  get gpu(): Gpu {
    return this.keeper.gpu;
  }

  /** If the device is lost or runs out of memory, `work` is called again with a job on its replacement. */
  async run<T>(priority: Priority, work: (job: Job) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const gpu = this.gpu.failure ? await this.keeper.sound() : this.gpu;
    return this.runOnce(gpu, priority, (job) => job.retrying(work), signal);
  }

  /** For work that cannot be repeated, or whose buffers are on `gpu` already. */
  async runOnce<T>(gpu: Gpu, priority: Priority, work: (job: Job) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = work(
      new Job(gpu, { signal, keeper: this.keeper, waitForTurn: () => this.turnOf(priority, signal) }),
    );
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => this.running.delete(ended));
    this.running.set(ended, priority);
    return result;
  }

  /** One wait only: a stream of previews, as in playback, then still lets a slice through between two of them. */
  private async turnOf(priority: Priority, signal?: AbortSignal): Promise<void> {
    const ahead = [...this.running].filter(([, other]) => PRIORITIES.indexOf(other) < PRIORITIES.indexOf(priority));
    if (ahead.length === 0 || signal?.aborted) return;
    // A cancel does not wait for the more urgent work to end.
    let wake = (): void => undefined;
    await new Promise<void>((resolve) => {
      wake = () => resolve();
      signal?.addEventListener('abort', wake);
      void Promise.all(ahead.map(([ended]) => ended)).then(wake);
    });
    signal?.removeEventListener('abort', wake);
  }
}
