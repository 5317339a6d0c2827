import { GpuError } from '../core/errors.ts';
import type { Failure, Gpu } from './gpu.ts';

/** Each shortage of memory quarters the batches, and halves the side of the tiles. */
const MEMORY_SHARE = { step: 1 / 4, least: 1 / 64 };
/** A device that fails more often than this is past helping. */
const MOST_FAILURES = { count: 5, withinMs: 60_000 };
/** A driver that is being reset offers no adapter for a while. */
const RETRY_AFTER_MS = [0, 500, 2000, 4000];

export interface KeeperEvents {
  /** Called before any work runs on the new device. */
  replaced?(gpu: Gpu, failure: Failure): void;
  gaveUp?(error: GpuError): void;
}

/** Holds the device in use, and replaces one that has failed. */
export class GpuKeeper {
  private readonly successors = new WeakMap<Gpu, Promise<Gpu>>();
  private failedAt: number[] = [];

  constructor(
    public gpu: Gpu,
    private readonly events: KeeperEvents = {},
  ) {
    this.watch(gpu);
  }

  /** The device in use, or else its replacement. */
  async sound(): Promise<Gpu> {
    while (this.gpu.failure) await this.successorOf(this.gpu, this.gpu.failure);
    return this.gpu;
  }

  /** The device on which to try again after work on `gpu` threw `error`. Throws if trying again cannot help. */
  async after(error: unknown, gpu: Gpu): Promise<Gpu> {
    const { failure } = gpu;
    if (!failure || failure.cause === 'refused') throw error;
    if (failure.cause === 'memory' && gpu.memoryShare <= MEMORY_SHARE.least) {
      throw new GpuError(
        'The GPU ran out of memory, even with the smallest batches. Close other programs that use it.',
      );
    }
    return this.sound();
  }

  dispose(): void {
    this.gpu.dispose();
  }

  private watch(gpu: Gpu): void {
    // A failure to replace it is told through `gaveUp`.
    void gpu.lost.then(() => this.sound().catch(() => undefined));
  }

  private successorOf(gpu: Gpu, failure: Failure): Promise<Gpu> {
    let successor = this.successors.get(gpu);
    if (!successor) {
      successor = this.replace(gpu, failure);
      successor.catch((error) => this.events.gaveUp?.(error));
      this.successors.set(gpu, successor);
    }
    return successor;
  }

  private async replace(old: Gpu, failure: Failure): Promise<Gpu> {
    old.dispose();
    const shrinks = failure.cause === 'memory' && old.memoryShare > MEMORY_SHARE.least;
    const now = performance.now();
    if (!shrinks) this.failedAt = [...this.failedAt.filter((time) => now - time < MOST_FAILURES.withinMs), now];
    if (this.failedAt.length > MOST_FAILURES.count) throw new GpuError(`The GPU keeps failing. ${failure.message}`);
    for (const wait of RETRY_AFTER_MS) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      const gpu = await old.another().catch(() => null);
      if (!gpu) continue;
      gpu.memoryShare = old.memoryShare * (shrinks ? MEMORY_SHARE.step : 1);
      this.gpu = gpu;
      this.watch(gpu);
      this.events.replaced?.(gpu, failure);
      return gpu;
    }
    throw new GpuError(`No GPU is on offer any more. ${failure.message}`);
  }
}
