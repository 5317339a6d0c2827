import { extentOf, sampleStack } from '../calibrate/sample.ts';
import { Cancelled, InputError, messageOf } from '../core/errors.ts';
import { LEARNED_METHODS, type LearnedMethod, type Model } from '../core/model.ts';
import { DEFAULT_SETTINGS, isProximal, type Method, type Settings } from '../core/settings.ts';
import type { NamedBlob, PixelSource } from '../core/stack.ts';
import type { PanelId, Point } from '../core/view.ts';
import { createPainter, type Surface } from '../display/painter.ts';
import { encodeModel, readModelFile } from '../formats/model-file.ts';
import { openStack } from '../formats/open-stack.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Recipe } from '../methods/restorer.ts';
import { simulatedSource } from '../simulate/movies.ts';
import type { EngineEvent, ExportRequest, NetworkStatus, Opened, Rendered, RenderRequest, SampleId } from './api.ts';
import { Comparison, type Truth } from './compare.ts';
import { checkFitsGpu, checkTruthMatches, Dataset, type Problem, proximalRecipe } from './dataset.ts';
import { restoredTiff } from './export.ts';
import { mismatchOf, scaledTo } from './model-fit.ts';
import { type ModelCache, ModelLibrary } from './model-library.ts';
import { SAMPLES, sampleModelPath } from './samples.ts';
import { Scheduler } from './scheduler.ts';
import { requestFor } from './training.ts';

/** What the engine needs from its surroundings. */
export interface Host<Picture> {
  surface: Surface<Picture>;
  cache: ModelCache;
  /** A file that ships in `public`. */
  asset(path: string): Promise<NamedBlob>;
  emit(event: EngineEvent): void;
}

interface Session {
  dataset: Dataset;
  indexed: boolean;
  truth?: Truth;
  modelFiles: Partial<Record<LearnedMethod, { model: Model; fileName: string }>>;
}

/** One open stack, and everything that goes on around it. See `EngineApi` for what each call means. */
export class Engine<Picture> {
  private readonly scheduler: Scheduler;
  private readonly library: ModelLibrary;
  private readonly comparison: Comparison<Picture>;
  private readonly exports = new Map<number, AbortController>();
  private session: Session | undefined;
  private previews: Promise<unknown> = Promise.resolve();
  /** Openings are numbered, so that a slow one cannot replace one that was asked for later. */
  private openings = 0;
  private newestBegun = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly host: Host<Picture>,
  ) {
    this.scheduler = new Scheduler(gpu);
    this.library = new ModelLibrary(this.scheduler, host.cache, host.emit);
    this.comparison = new Comparison(gpu, createPainter(gpu, host.surface));
  }

  async open(files: NamedBlob[]): Promise<Opened> {
    const opening = ++this.openings;
    const source = await openStack(files);
    checkFitsGpu(source.info, this.gpu);
    // Pixels that cannot be decoded show only when they are read.
    await source.read(DEFAULT_SETTINGS, 0, 1);
    return this.begin(opening, source, DEFAULT_SETTINGS);
  }

  async openSample(id: SampleId): Promise<Opened> {
    const opening = ++this.openings;
    const { name, spec, settings } = SAMPLES[id];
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
    const session = this.current();
    const source = await openStack(files);
    checkTruthMatches(await source.indexed, await session.dataset.source.indexed);
    session.truth = await truthOf(source);
  }

  async openModel(file: NamedBlob): Promise<LearnedMethod> {
    const model = await readModelFile(file);
    this.current().modelFiles[model.method] = { model, fileName: file.name };
    return model.method;
  }

  closeModel(method: LearnedMethod): void {
    delete this.current().modelFiles[method];
  }

  render(request: RenderRequest): Promise<Rendered<Picture>> {
    return this.inTurn(async () => {
      const session = this.current();
      const { dataset, truth, indexed } = session;
      const { settings } = request;
      const { started, problem, failure: unusable } = dataset.progress(settings);
      const wanted = LEARNED_METHODS.filter((method) => !session.modelFiles[method]);
      this.library.keepOnly(problem ? wanted.map((method) => requestFor(method, problem)) : []);
      const subject = {
        source: dataset.source,
        truth,
        problem,
        unusable,
        recipeFor: this.recipeSoFar.bind(this, session),
      };
      const rendered = await this.scheduler.run('preview', (job) => this.comparison.render(job, subject, request));
      // The survey keeps this thread busy, so it starts only when the first frame is on its way.
      // If it fails, the next render says why in the panels.
      if (!started) this.announce(session, Promise.allSettled([dataset.problem(settings)]));
      return { ...rendered, indexed };
    });
  }

  probe(points: Point[]): Promise<Partial<Record<PanelId, Float32Array>>> {
    return this.inTurn(() => this.comparison.probe(points));
  }

  async exportStack(
    { id, method, settings }: ExportRequest,
    write: (bytes: Uint8Array) => Promise<void>,
  ): Promise<void> {
    const session = this.current();
    const stop = new AbortController();
    this.exports.set(id, stop);
    const report = (stage: 'training' | 'restoring', done: number, total: number): void =>
      this.host.emit({ kind: 'export', id, stage, done, total });
    try {
      const problem = await session.dataset.problem(settings);
      const recipe =
        !isProximal(method) && !session.modelFiles[method]
          ? await this.library.finished(requestFor(method, problem), stop.signal, ({ training }) =>
              report('training', training.steps, training.plannedSteps),
            )
          : (await this.recipeSoFar(session, method, problem)).recipe;
      const range = { first: 0, count: problem.source.info.frames };
      await this.scheduler.run(
        'batch',
        async (job) => {
          const onProgress = (done: number): void => report('restoring', done, range.count);
          for await (const bytes of restoredTiff(job, [{ problem, recipe }], range, onProgress)) await write(bytes);
        },
        stop.signal,
      );
    } finally {
      this.exports.delete(id);
    }
  }

  cancel(id: number): void {
    this.exports.get(id)?.abort();
  }

  async saveModel(method: LearnedMethod, settings: Settings): Promise<Uint8Array<ArrayBuffer>> {
    const { dataset, modelFiles } = this.current();
    const { model } =
      modelFiles[method] ?? (await this.library.current(requestFor(method, await dataset.problem(settings))));
    return encodeModel(model);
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
      this.session = session;
      this.comparison.clear();
      this.library.keepOnly([]);
      this.announce(
        session,
        source.indexed.then(() => Object.assign(session, { indexed: true })),
      );
    });
    return { stack: source.info, settings };
  }

  private announce(session: Session, work: Promise<unknown>): void {
    const emit = (event: EngineEvent): void => void (session === this.session && this.host.emit(event));
    work.then(
      () => emit({ kind: 'changed' }),
      (error) => emit({ kind: 'failed', message: messageOf(error) }),
    );
  }

  private async recipeSoFar(
    session: Session,
    method: Method,
    problem: Problem,
  ): Promise<{ recipe: Recipe; network?: NetworkStatus }> {
    if (isProximal(method)) return { recipe: proximalRecipe(method, problem) };
    const file = session.modelFiles[method];
    if (!file) {
      const { model, origin } = await this.library.current(requestFor(method, problem));
      return { recipe: model, network: { training: model.training, origin } };
    }
    const { model, fileName } = file;
    const { scene } = problem.calibration;
    return {
      recipe: scaledTo(model, scene),
      network: { training: model.training, origin: 'file', fileName, mismatch: mismatchOf(model, scene) },
    };
  }

  /** The preview's buffers serve one call at a time. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.previews.then(work);
    this.previews = result.catch(() => undefined);
    return result;
  }

  private current(): Session {
    if (!this.session) throw new InputError('Open a stack first.');
    return this.session;
  }
}

async function truthOf(source: PixelSource): Promise<Truth> {
  const [, peak] = extentOf((await sampleStack(source, DEFAULT_SETTINGS)).frames);
  if (!(peak > 0)) throw new InputError(`${source.info.name}: a truth must hold some sources, and this one is blank.`);
  return { source, peak };
}
