import type { LearnedMethod, Model } from '../core/model.ts';
import type { Method } from '../core/settings.ts';
import type { Surface } from '../display/painter.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { OpenAsset } from './any-psf.ts';
import type { EngineEvent, NetworkStatus } from './api.ts';
import type { Truth } from './compare.ts';
import type { Dataset } from './dataset.ts';
import type { ModelCache, ModelLibrary } from './model-library.ts';
import type { Problem } from './problem.ts';
import type { Order } from './restorations.ts';
import type { Scheduler } from './scheduler.ts';

/** What the engine needs from its surroundings. */
export interface Host<Picture> {
  surface: Surface<Picture>;
  /** The surface for a device that replaces the first, if `surface` is tied to its device. */
  surfaceFor?(gpu: Gpu): Surface<Picture>;
  cache: ModelCache;
  asset: OpenAsset;
  emit(event: EngineEvent): void;
}

/** One opened stack. The next opening makes another. */
export interface Session {
  dataset: Dataset;
  indexed: boolean;
  truth?: Truth;
  modelFiles: Partial<Record<LearnedMethod, { model: Model; fileName: string }>>;
}

/**
 * What the engine lends to each workspace's part of it.
 *
 * When the device is lost or runs out of memory, `gpu` and `host.surface` are replaced, `onReset` listeners hear
 * `device lost`, and work that was given to `scheduler.run` is called again with a new job. So:
 * - Use the GPU only inside such work, and as `job.gpu`.
 * - Keep progress as plain data outside the work, and begin from it.
 * - On `device lost`, replace whatever holds buffers or a painter. Emptying it is not enough, since work on the old
 *   device may still fill it.
 * - Give `job.gpu` to `batchesOf`, so that batches shrink when memory is short.
 *
 * Work that the GPU refuses is not repeated: it throws, and the next work gets a new device.
 */
export interface Workbench<Picture> {
  readonly gpu: Gpu;
  readonly host: Host<Picture>;
  readonly scheduler: Scheduler;
  readonly library: ModelLibrary;
  /** Throws while no stack is open. */
  session(): Session;
  /** The method as the Compare workspace would run it now. */
  orderFor(method: Method, problem: Problem): Promise<Order & { network?: NetworkStatus }>;
  /** Tells a workspace when to let go of its GPU memory and, for `opened`, of its results too. */
  onReset(listener: (cause: 'opened' | 'device lost') => void): void;
}
