import { Cancelled, InputError, messageOf } from '../core/errors.ts';
import { type Dictionary, LEARNED_METHODS, type LearnedMethod, type Model } from '../core/model.ts';
import { DEFAULT_SETTINGS, isLearned, type Method, type Settings } from '../core/settings.ts';
import type { NamedBlob, PixelSource } from '../core/stack.ts';
import type { PanelId, Point } from '../core/view.ts';
import { createPainter } from '../display/painter.ts';
import { encodeModel, readModelFile } from '../formats/model-file.ts';
import { openStack } from '../formats/open-stack.ts';
import type { Failure, Gpu } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import { dictionaryOf } from '../methods/drnn/dictionary.ts';
import type { Recipe } from '../methods/restorer.ts';
import { simulatedSource } from '../simulate/movies.ts';
import type { EngineEvent, ExportRequest, NetworkStatus, Opened, Rendered, RenderRequest, SampleId } from './api.ts';
import { unlessCancelled } from './cancellable.ts';
import { Comparison, type Truth } from './compare.ts';
import { checkSize, checkTruthMatches, Dataset } from './dataset.ts';
import { checkFitsPng, restoredFile } from './export.ts';
import { ImageNetworks } from './image-networks.ts';
import { fittedTo, weightsOf } from './model-fit.ts';
import { ModelLibrary } from './model-library.ts';
import { oneAtATime } from './one-at-a-time.ts';
import { type ImageProblem, type Problem, tunedRecipe } from './problem.ts';
import { type Order, Restorations } from './restorations.ts';
import { MOVIE_SAMPLES, PICTURE_SAMPLES, sampleModelPath } from './samples.ts';
import { Scheduler } from './scheduler.ts';
import { requestFor } from './training.ts';
import { truthFor, truthOf } from './truth.ts';
import type { Host, Session, Workbench } from './workbench.ts';

const RECOVERIES = {
  lost: 'The GPU was lost and has been started again. The work goes on from where it was.',
  memory: 'The GPU ran out of memory. The work goes on in smaller pieces.',
};

/** One open stack, and everything that goes on around it. See `EngineApi` for what each call means. */
export class Engine<Picture> implements Workbench<Picture> {
  readonly scheduler: Scheduler;
  readonly library: ModelLibrary;
  private readonly imageNetworks: ImageNetworks;
  private comparison: Comparison<Picture>;
  private readonly exports = new Map<number, AbortController>();
  private readonly resetListeners: Parameters<Workbench<Picture>['onReset']>[0][] = [];
  private opened: Session | undefined;
  /** The preview's buffers serve one call at a time. */
  private readonly inTurn = oneAtATime();
  /** Openings are numbered, so that a slow one cannot replace one that was asked for later. */
  private openings = 0;
  private newestBegun = 0;

  constructor(
    gpu: Gpu,
    readonly host: Host<Picture>,
  ) {
    this.scheduler = new Scheduler(gpu, {
      replaced: (next, failure) => this.moveTo(next, failure),
      gaveUp: ({ message }) => host.emit({ kind: 'broken', message }),
    });
    this.library = new ModelLibrary(this.scheduler, host.cache, host.emit);
    this.imageNetworks = new ImageNetworks(this.scheduler, host);
    this.comparison = this.comparisonOn(gpu);
  }

  get gpu(): Gpu {
    return this.scheduler.gpu;
  }

  async open(files: NamedBlob[]): Promise<Opened> {
    const opening = ++this.openings;
    const source = await openStack(files);
    checkSize(source.info);
    // Pixels that cannot be decoded show only when they are read.
    await source.read(DEFAULT_SETTINGS, 0, 1);
    return this.begin(opening, source, DEFAULT_SETTINGS);
  }

  async openSample(id: SampleId): Promise<Opened> {
    const opening = ++this.openings;
    if (id === 'photograph' || id === 'micrograph') {
      const { path, settings } = PICTURE_SAMPLES[id];
      return this.begin(opening, await openStack([await this.host.asset(path)]), settings);
    }
    const { name, spec, settings } = MOVIE_SAMPLES[id];
    // A model that does not arrive is trained instead.
    const models = Promise.allSettled(
      LEARNED_METHODS.map(async (method) =>
        this.library.addBundled(await readModelFile(await this.host.asset(sampleModelPath(id, method)))),
      ),
    );
    const [truth] = await Promise.all([truthOf(simulatedSource('the simulation', spec, 'truth')), models]);
    return this.begin(opening, simulatedSource(name, spec, 'observed'), settings, truth);
  }

  async openTruth(files: NamedBlob[]): Promise<void> {
    const session = this.session();
    const source = await openStack(files);
    checkTruthMatches(await source.indexed, await session.dataset.source.indexed);
    session.truth = await truthOf(source);
  }

  async openModel(file: NamedBlob): Promise<LearnedMethod> {
    const model = await readModelFile(file);
    this.session().modelFiles[model.method] = { model, fileName: file.name };
    return model.method;
  }

  closeModel(method: LearnedMethod): void {
    delete this.session().modelFiles[method];
  }

  render(request: RenderRequest): Promise<Rendered<Picture>> {
    return this.inTurn(async () => {
      const session = this.session();
      const { dataset, indexed } = session;
      const { settings } = request;
      const { started, problem, failure: unusable } = dataset.progress(settings);
      const wanted = LEARNED_METHODS.filter((method) => !session.modelFiles[method]);
      this.library.keepOnly(problem?.kind === 'spikes' ? wanted.map((method) => requestFor(method, problem)) : []);
      const subject = {
        source: dataset.source,
        truth: truthFor(session, problem),
        problem,
        unusable,
        orderFor: (method: Method, problem: Problem) => this.orderFor(method, problem, session),
      };
      const rendered = await this.scheduler.run('preview', (job) => this.comparison.render(job, subject, request));
      // The survey keeps this thread busy, so it starts only when the first frame is on its way.
      // If it fails, the next render says why in the panels.
      if (!started) this.announce(session, Promise.allSettled([dataset.problem(settings)]));
      return { ...rendered, indexed };
    });
  }

  probe(points: Point[]): Promise<Partial<Record<PanelId, Float32Array>>> {
    return this.inTurn(() => this.scheduler.run('preview', () => this.comparison.probe(points)));
  }

  async exportStack(
    { id, method, settings, output }: ExportRequest,
    write: (pieces: AsyncIterable<Uint8Array>) => Promise<void>,
  ): Promise<void> {
    const session = this.session();
    const stop = new AbortController();
    this.exports.set(id, stop);
    const report = (stage: 'training' | 'restoring', done: number, total: number): void =>
      this.host.emit({ kind: 'export', id, stage, done, total });
    try {
      const problem = await unlessCancelled(session.dataset.problem(settings), stop.signal);
      const stack = problem.source.info;
      const range = output.format === 'png' ? { first: output.frame, count: 1 } : { first: 0, count: stack.frames };
      if (output.format === 'png') checkFitsPng(stack, 1, problem.channels.length);
      let trained: Model | undefined;
      if (problem.kind === 'spikes' && isLearned(method) && !session.modelFiles[method]) {
        const onTraining = ({ training }: Model): void => report('training', training.steps, training.plannedSteps);
        trained = await this.library.finished(requestFor(method, problem), stop.signal, onTraining);
      }
      const makeRecipe = async (job: Job): Promise<Recipe> =>
        trained ?? (await this.orderFor(method, problem, session)).recipe(job);
      const recipe = await this.scheduler.run('batch', makeRecipe, stop.signal);
      const tasks = problem.channels.map((channel) => ({
        problem: { ...problem, settings: { ...settings, channel } },
        recipe,
      }));
      const onProgress = (done: number, total: number): void => report('restoring', done, total);
      // What has been written cannot be taken back, so the frames themselves go on after a failure.
      const stream = (job: Job): Promise<void> => write(restoredFile(job, tasks, range, output.format, onProgress));
      await this.scheduler.runOnce(this.gpu, 'batch', stream, stop.signal);
    } finally {
      this.exports.delete(id);
    }
  }

  cancel(id: number): void {
    this.exports.get(id)?.abort();
  }

  async tune(method: LearnedMethod, settings: Settings, pictures: NamedBlob[]): Promise<void> {
    await this.imageNetworks.tune(method, await this.imageProblem(settings), pictures);
  }

  stopTuning(method: LearnedMethod): Promise<void> {
    return this.imageNetworks.stopTuning(method);
  }

  async dictionary(settings: Settings): Promise<Dictionary> {
    const problem = await this.imageProblem(settings);
    return this.scheduler.run('batch', async (job) =>
      dictionaryOf(job, (await this.modelInUse(job, 'drnn', problem)) as Model & { method: 'drnn' }),
    );
  }

  async saveModel(method: LearnedMethod, settings: Settings): Promise<Uint8Array<ArrayBuffer>> {
    const { dataset, modelFiles } = this.session();
    const file = modelFiles[method];
    if (file) return encodeModel(file.model);
    const problem = await dataset.problem(settings);
    return encodeModel(await this.scheduler.run('batch', (job) => this.modelInUse(job, method, problem)));
  }

  private comparisonOn(gpu: Gpu): Comparison<Picture> {
    const restorations = new Restorations(gpu, this.scheduler, () => this.host.emit({ kind: 'changed' }));
    return new Comparison(gpu, createPainter(gpu, this.host.surface), restorations);
  }

  private moveTo(gpu: Gpu, { cause }: Failure): void {
    const { host } = this;
    host.surface = host.surfaceFor?.(gpu) ?? host.surface;
    this.comparison = this.comparisonOn(gpu);
    for (const listener of this.resetListeners) listener('device lost');
    if (cause !== 'refused') host.emit({ kind: 'recovered', message: RECOVERIES[cause] });
  }

  private async imageProblem(settings: Settings): Promise<ImageProblem> {
    const problem = await this.session().dataset.problem(settings);
    if (problem.kind !== 'image') throw new InputError('This is for continuous images, not point sources.');
    return problem;
  }

  private async modelInUse(job: Job, method: LearnedMethod, problem: Problem): Promise<Model> {
    return (await (await this.orderFor(method, problem)).recipe(job)) as Model;
  }

  private async begin(opening: number, source: PixelSource, settings: Settings, truth?: Truth): Promise<Opened> {
    await this.inTurn(async () => {
      if (opening < this.newestBegun) throw new Cancelled('Another stack was opened meanwhile.');
      this.newestBegun = opening;
      const session: Session = {
        dataset: new Dataset(source),
        indexed: false,
        truth,
        modelFiles: {},
      };
      this.opened = session;
      await this.comparison.clear();
      this.gpu.memoryShare = 1;
      for (const listener of this.resetListeners) listener('opened');
      for (const method of LEARNED_METHODS) void this.imageNetworks.stopTuning(method);
      this.library.keepOnly([]);
      this.announce(
        session,
        source.indexed.then(() => Object.assign(session, { indexed: true })),
      );
    });
    return { stack: source.info, settings };
  }

  private announce(session: Session, work: Promise<unknown>): void {
    const emit = (event: EngineEvent): void => void (session === this.opened && this.host.emit(event));
    work.then(
      () => emit({ kind: 'changed' }),
      (error) => emit({ kind: 'failed', message: messageOf(error) }),
    );
  }

  onReset(listener: (cause: 'opened' | 'device lost') => void): void {
    this.resetListeners.push(listener);
  }

  async orderFor(
    method: Method,
    problem: Problem,
    session = this.session(),
  ): Promise<Order & { network?: NetworkStatus }> {
    if (!isLearned(method)) {
      const recipe = tunedRecipe(method, problem);
      return { method, identity: [JSON.stringify(recipe)], recipe: () => recipe };
    }
    const orderOf = (model: Model, status: Omit<NetworkStatus, 'training'>): Order & { network: NetworkStatus } => ({
      method,
      identity: [weightsOf(model), model.scale, model.noise.sigma],
      recipe: () => model,
      network: { ...status, training: model.training },
    });
    const file = session.modelFiles[method];
    if (file) {
      const { model, mismatch } = fittedTo(file.model, problem);
      return orderOf(model, { origin: 'file', fileName: file.fileName, mismatch });
    }
    if (problem.kind === 'image') return this.imageNetworks.orderFor(method, problem);
    const { model, origin } = await this.library.current(requestFor(method, problem));
    return orderOf(model, { origin });
  }

  session(): Session {
    if (!this.opened) throw new InputError('Open a stack first.');
    return this.opened;
  }
}
