import type { AnyPsfModel, LearnedMethod, Model, Training } from '../core/model.ts';
import type { NamedBlob, Plane } from '../core/stack.ts';
import { encodeModel } from '../formats/model-file.ts';
import { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { checkDrnnTakes } from '../methods/drnn/adapt.ts';
import { tuneDrnn } from '../methods/drnn/train-on-pictures.ts';
import { tuneBd2n2 } from '../methods/unrolled/train-on-pictures.ts';
import { adapted, type OpenAsset, readShippedModel } from './any-psf.ts';
import type { EngineEvent, NetworkStatus } from './api.ts';
import { weightsOf } from './model-fit.ts';
import { cachedModel, type ModelCache, reportFailure } from './model-library.ts';
import { BUNDLED_PICTURES, readPictures } from './pictures.ts';
import { type ImageProblem, targetOf } from './problem.ts';
import type { Order } from './restorations.ts';
import type { Scheduler } from './scheduler.ts';

/** One method's network for one PSF and noise level. */
interface Entry {
  key: string;
  origin: NetworkStatus['origin'];
  training: Training;
  /** Undefined until the shipped model has been adapted. */
  model?: Model;
  /** Counts the improvements. */
  version: number;
  tuning?: { stop: AbortController; ended: Promise<void> };
}

const UNTRAINED: Training = {
  sources: null,
  optimizer: 'adam',
  seed: 0,
  steps: 0,
  plannedSteps: 0,
  frames: 0,
  loss: null,
};

/** The networks for images: the shipped ones adapted to the PSF in use, and tuned further when the user asks. */
export class ImageNetworks {
  private readonly shipped = new Map<LearnedMethod, AnyPsfModel>();
  private readonly entries = new Map<LearnedMethod, Entry>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly host: { cache: ModelCache; asset: OpenAsset; emit(event: EngineEvent): void },
  ) {}

  async orderFor(
    method: LearnedMethod,
    problem: ImageProblem,
  ): Promise<Order & { recipe(job: Job): Promise<Model>; network: NetworkStatus }> {
    const entry = await this.entryFor(method, problem);
    const { key, version, training, origin } = entry;
    return {
      method,
      identity: [key, version],
      recipe: (job) => this.modelOf(job, method, problem, entry),
      network: { training, origin },
    };
  }

  async tune(method: LearnedMethod, problem: ImageProblem, files: NamedBlob[]): Promise<void> {
    const { pictures } = await readPictures(
      files.length > 0 ? files : await Promise.all(BUNDLED_PICTURES.map(this.host.asset)),
    );
    await this.stopTuning(method);
    const entry = await this.entryFor(method, problem);
    const stop = new AbortController();
    const { origin, version } = entry;
    const ended = this.scheduler
      .run('training', (job) => this.train(job, method, problem, entry, pictures), stop.signal)
      .catch((error) => reportFailure(this.host.emit, 'Tuning failed', error))
      .then(async () => {
        const { model } = entry;
        const improved = model && entry.version > version;
        if (improved) {
          await this.host.cache
            .put(entry.key, encodeModel(model))
            .catch((error) => reportFailure(this.host.emit, 'The browser could not keep the tuned model', error));
        }
        Object.assign(entry, {
          origin: improved ? 'trained here' : origin,
          training: model?.training ?? UNTRAINED,
          tuning: undefined,
        });
        this.host.emit({ kind: 'changed' });
      });
    Object.assign(entry, { origin: 'training', training: { ...UNTRAINED, plannedSteps: 1 }, tuning: { stop, ended } });
    this.host.emit({ kind: 'changed' });
  }

  async stopTuning(method: LearnedMethod): Promise<void> {
    const tuning = this.entries.get(method)?.tuning;
    tuning?.stop.abort();
    await tuning?.ended;
  }

  /** Tuning for other settings stops, and what it has reached waits in the cache for their return. */
  private async entryFor(method: LearnedMethod, problem: ImageProblem): Promise<Entry> {
    const target = targetOf(problem);
    if (method === 'drnn') checkDrnnTakes(target.psf);
    const key = JSON.stringify({
      tuned: method,
      ...target,
      layers: method === 'bd2n2' ? problem.settings.layers : null,
    });
    const known = this.entries.get(method);
    if (known?.key === key) return known;
    known?.tuning?.stop.abort();
    const model = await cachedModel(this.host.cache, key);
    // Another call may have come first.
    if (this.entries.get(method) !== known) return this.entryFor(method, problem);
    const entry: Entry = {
      key,
      model,
      origin: model ? 'cache' : 'any PSF',
      training: model?.training ?? UNTRAINED,
      version: model ? 1 : 0,
    };
    this.entries.set(method, entry);
    return entry;
  }

  private async modelOf(job: Job, method: LearnedMethod, problem: ImageProblem, entry: Entry): Promise<Model> {
    if (entry.model) return entry.model;
    const shipped = this.shipped.get(method) ?? (await readShippedModel(method, this.host.asset));
    this.shipped.set(method, shipped);
    const model = await adapted(job, shipped, targetOf(problem), problem.settings.layers);
    entry.model ??= model;
    return entry.model;
  }

  private train(
    job: Job,
    method: LearnedMethod,
    problem: ImageProblem,
    entry: Entry,
    pictures: Plane[],
  ): Promise<void> {
    return Arena.during(job.gpu, async (arena) => {
      const start = await this.modelOf(job, method, problem, entry);
      const options = { seed: problem.settings.seed + entry.version };
      const models =
        start.method === 'drnn'
          ? tuneDrnn(job, arena, start, pictures, options)
          : tuneBd2n2(job, arena, start, pictures, options);
      let weights = weightsOf(start);
      for await (const model of models) {
        entry.training = model.training;
        if (weightsOf(model) !== weights) entry.version++;
        [entry.model, weights] = [model, weightsOf(model)];
        this.host.emit({ kind: 'changed' });
        await job.checkpoint();
      }
    });
  }
}
