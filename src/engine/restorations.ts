import { Cancelled } from '../core/errors.ts';
import type { Method } from '../core/settings.ts';
import { Arena } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import { createRestorer, type Recipe, type Restorer } from '../methods/restorer.ts';
import type { Grid } from '../operators/grid.ts';
import { sameInputs } from './memo.ts';
import type { Scheduler } from './scheduler.ts';
import type { Stage } from './stage.ts';

/** A recipe that may take a while to make. Equal identities give equal recipes. */
export interface Order {
  method: Method;
  identity: unknown[];
  recipe(job: Job): Recipe | Promise<Recipe>;
}

/** A frame on its stage. A new one is made whenever the stage is loaded anew. */
export interface Staged {
  grid: Grid;
  stage: Stage;
}

export interface Restoration {
  recipe: Recipe;
  /** In the input's own values. */
  buffer: GPUBuffer;
  /** As the method left it, to be blurred again. */
  light: GPUBuffer;
  milliseconds: number;
}

interface Slot {
  inputs: unknown[];
  arena: Arena;
  built?: { recipe: Recipe; light: GPUBuffer; restorer: Restorer };
  outcome?: { of: Staged; restoration: Promise<Restoration> };
}

/** Each method's result for the frame on screen. One is computed at a time, and may outlast the render that wants it. */
export class Restorations {
  private readonly slots = new Map<Method, Slot>();
  private running: { method: Method; stop: AbortController; ended: Promise<void>; missed: boolean } | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly scheduler: Scheduler,
    private readonly onNews: () => void,
  ) {}

  /** Undefined if it is not ready by `deadline`. Then `onNews` says when to ask again. */
  async get(staged: Staged, order: Order, deadline: number): Promise<Restoration | undefined> {
    const slot = await this.slotFor(staged, order);
    const ready = (): boolean => slot.outcome?.of === staged;
    if (!ready()) await this.runningEnds(deadline);
    if (!ready() && !this.running) {
      this.start(slot, staged, order);
      await this.runningEnds(deadline);
    }
    return ready() ? slot.outcome?.restoration : undefined;
  }

  /** Stops the work under way, unless it is for one of these. Call it before a stage changes. */
  async stop(except: string[] = []): Promise<void> {
    if (!this.running || except.includes(this.running.method)) return;
    this.running.stop.abort();
    await this.running.ended;
  }

  async clear(): Promise<void> {
    await this.stop();
    for (const { arena } of this.slots.values()) arena.dispose();
    this.slots.clear();
  }

  private async slotFor({ stage }: Staged, { method, identity }: Order): Promise<Slot> {
    const inputs = [stage, ...identity];
    const old = this.slots.get(method);
    if (old && sameInputs(old.inputs, inputs)) return old;
    if (this.running?.method === method) await this.stop();
    old?.arena.dispose();
    const slot = { inputs, arena: new Arena(this.gpu) };
    this.slots.set(method, slot);
    return slot;
  }

  private start(slot: Slot, staged: Staged, order: Order): void {
    const stop = new AbortController();
    slot.outcome = undefined;
    const restoration = this.scheduler.runOnce(
      this.gpu,
      'preview',
      (job) => restore(job, slot, staged, order),
      stop.signal,
    );
    const ended = Promise.allSettled([restoration]).then(([result]) => {
      const cancelled = result.status === 'rejected' && result.reason instanceof Cancelled;
      if (!cancelled) slot.outcome = { of: staged, restoration };
      const missed = this.running?.missed;
      this.running = undefined;
      if (missed && !cancelled) this.onNews();
    });
    this.running = { method: order.method, stop, ended, missed: false };
  }

  private async runningEnds(deadline: number): Promise<void> {
    if (!this.running) return;
    const { ended } = this.running;
    await new Promise<void>((resolve) => {
      void ended.then(resolve);
      if (Number.isFinite(deadline)) setTimeout(resolve, deadline - performance.now());
    });
    if (this.running) this.running.missed = true;
  }
}

async function restore(job: Job, slot: Slot, { grid, stage }: Staged, order: Order): Promise<Restoration> {
  if (!slot.built) {
    const recipe = await order.recipe(job);
    const bare = createRestorer(slot.arena, grid, stage.observation, recipe);
    slot.built = { recipe, light: bare.estimate, restorer: stage.developed(slot.arena, bare) };
  }
  const { recipe, light, restorer } = slot.built;
  // Other work and the compiling of pipelines are kept out of the time.
  await job.gpu.settled();
  const start = performance.now();
  await restorer.run(job);
  await job.gpu.settled();
  return { recipe, light, buffer: restorer.estimate, milliseconds: performance.now() - start };
}
