import { Cancelled, messageOf } from '../core/errors.ts';
import type { Model } from '../core/model.ts';
import { encodeModel, readModelFile } from '../formats/model-file.ts';
import type { EngineEvent, NetworkStatus } from './api.ts';
import { unlessCancelled } from './cancellable.ts';
import type { Scheduler } from './scheduler.ts';
import { requestKey, requestOf, type TrainingRequest, train, untrainedModel } from './training.ts';

/** Where trained models outlive the page; the host supplies it. */
export interface ModelCache {
  get(key: string): Promise<Uint8Array<ArrayBuffer> | undefined>;
  put(key: string, bytes: Uint8Array<ArrayBuffer>): Promise<void>;
}

/** A network, as good as it has become so far. */
export interface Network {
  model: Model;
  origin: NetworkStatus['origin'];
}

interface Run extends Network {
  finished: Promise<Model>;
  stop: AbortController;
  /** Exports that wait for this run, which keep it going when the settings move on. */
  watchers: Set<(model: Model) => void>;
}

/** Training starts only once a slider has come to rest. */
const SETTLE_MS = 400;
const MOST_KEPT = 16;

/** Finds or trains the network for a request, in the background. */
export class ModelLibrary {
  private readonly runs = new Map<string, Run>();
  private readonly bundled = new Map<string, Model>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly cache: ModelCache,
    private readonly emit: (event: EngineEvent) => void,
  ) {}

  addBundled(model: Model): void {
    const request = requestOf(model);
    if (request) this.bundled.set(requestKey(request), model);
  }

  async current(request: TrainingRequest): Promise<Network> {
    const { model, origin } = await this.runFor(request);
    return { model, origin };
  }

  async finished(request: TrainingRequest, signal: AbortSignal, watcher: (model: Model) => void): Promise<Model> {
    const run = await this.runFor(request);
    run.watchers.add(watcher);
    if (run.origin === 'training') watcher(run.model);
    try {
      return await unlessCancelled(run.finished, signal);
    } finally {
      run.watchers.delete(watcher);
    }
  }

  /** Stops the training that nobody wants any more. */
  keepOnly(wanted: TrainingRequest[]): void {
    const keys = new Set(wanted.map(requestKey));
    for (const [key, run] of this.runs) {
      const complete = run.origin !== 'training' && run.origin !== 'failed';
      if (keys.has(key) || run.watchers.size > 0 || (complete && this.runs.size <= MOST_KEPT)) continue;
      run.stop.abort();
      this.runs.delete(key);
    }
  }

  private async runFor(request: TrainingRequest): Promise<Run> {
    const key = requestKey(request);
    const known = this.runs.get(key);
    if (known) return known;
    const found = await this.lookUp(key);
    const run = this.runs.get(key) ?? (found ? atRest(found) : this.startTraining(request, key));
    this.runs.set(key, run);
    return run;
  }

  private async lookUp(key: string): Promise<Network | undefined> {
    const bundled = this.bundled.get(key);
    if (bundled) return { model: bundled, origin: 'bundled' };
    const model = await cachedModel(this.cache, key);
    return model && { model, origin: 'cache' };
  }

  private startTraining(request: TrainingRequest, key: string): Run {
    const run = atRest({ model: untrainedModel(request), origin: 'training' });
    // If the device is replaced, training goes on from here.
    let from: Model | undefined;
    const onProgress = (model: Model): void => {
      run.model = from = model;
      for (const watcher of run.watchers) watcher(model);
      this.emit({ kind: 'changed' });
    };
    run.finished = new Promise((resolve) => setTimeout(resolve, SETTLE_MS)).then(() =>
      this.scheduler.run('training', (job) => train(job, request, { from, onProgress }), run.stop.signal),
    );
    run.finished.then(
      async (model) => {
        await this.cache
          .put(key, encodeModel(model))
          .catch((error) => reportFailure(this.emit, 'The browser could not keep the trained model', error));
        run.origin = 'trained here';
        this.emit({ kind: 'changed' });
      },
      (error) => {
        run.origin = 'failed';
        reportFailure(this.emit, 'Training failed', error);
      },
    );
    return run;
  }
}

export async function cachedModel(cache: ModelCache, key: string): Promise<Model | undefined> {
  try {
    const bytes = await cache.get(key);
    return bytes && (await readModelFile(new File([bytes], 'cached model')));
  } catch {
    // It can be trained again.
    return undefined;
  }
}

export function reportFailure(emit: (event: EngineEvent) => void, what: string, error: unknown): void {
  if (!(error instanceof Cancelled)) emit({ kind: 'failed', message: `${what}: ${messageOf(error)}` });
}

function atRest(network: Network): Run {
  return { ...network, finished: Promise.resolve(network.model), stop: new AbortController(), watchers: new Set() };
}
