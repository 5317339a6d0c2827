import { Cancelled } from '../core/errors.ts';
import type { Dispatch, Gpu } from './gpu.ts';
import type { GpuKeeper } from './keeper.ts';

const SLICE_MS = 15;
/** What a dispatch costs before it does any arithmetic, so that a run of tiny ones is sliced too. */
const LAUNCH_COST = 1e5;
/** Work that takes the device down each time, however slowly, must end too. */
const MOST_ATTEMPTS = 12;

interface Control {
  signal?: AbortSignal;
  waitForTurn?(): Promise<void>;
  /** Without one, the job ends when its device fails. */
  keeper?: GpuKeeper;
}

/**
 * Feeds the GPU in slices sized from measured time. Between slices the job can be cancelled, or made to wait for
 * more urgent work. One slice runs while the next is recorded. Slicing never changes a result.
 */
export class Job {
  private budget = 2e8;
  private recorded = 0;
  private running: Promise<void> = Promise.resolve();
  private lastEnd = 0;

  constructor(
    readonly gpu: Gpu,
    private readonly control: Control = {},
    private readonly attempt = 1,
  ) {}

  async run(dispatches: Iterable<Dispatch>): Promise<void> {
    for (const dispatch of dispatches) {
      this.gpu.record(dispatch);
      this.recorded += dispatch.cost + LAUNCH_COST;
      if (this.recorded >= this.budget) await this.endSlice();
    }
  }

  /** A place to stop or give way, for work between dispatches. */
  async checkpoint(): Promise<void> {
    await this.control.waitForTurn?.();
    if (this.control.signal?.aborted) throw new Cancelled('Cancelled');
  }

  /** The job that takes over on a new device, after this one's work threw `error`. Throws if there can be none. */
  async successor(error: unknown): Promise<Job> {
    const { keeper } = this.control;
    if (!keeper || error instanceof Cancelled || this.attempt >= MOST_ATTEMPTS) throw error;
    const job = new Job(await keeper.after(error, this.gpu), this.control, this.attempt + 1);
    await job.checkpoint();
    return job;
  }

  /** Calls `work` again each time that the device is lost or runs out of memory. */
  async retrying<T>(work: (job: Job) => Promise<T>): Promise<T> {
    try {
      return await work(this);
    } catch (error) {
      return (await this.successor(error)).retrying(work);
    }
  }

  private async endSlice(): Promise<void> {
    const previous = this.running;
    const cost = this.recorded;
    const submitted = performance.now();
    this.recorded = 0;
    this.running = this.gpu.settled().then(() => {
      const end = performance.now();
      this.budget = Math.min((cost * SLICE_MS) / (end - Math.max(submitted, this.lastEnd)), cost * 4);
      this.lastEnd = end;
    });
    // The failure stays with the device, so the next wait reports it.
    this.running.catch(() => undefined);
    await previous;
    await this.checkpoint();
  }
}
