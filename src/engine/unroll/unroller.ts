import { joined } from '../../calibrate/sample.ts';
import { BAND_GROUPS } from '../../core/bands.ts';
import { Cancelled } from '../../core/errors.ts';
import { type Bd2n2Model, countLayers, type Dictionary, type DrnnModel, LEARNED_METHODS } from '../../core/model.ts';
import { kernelOf } from '../../core/psf.ts';
import type { Raster } from '../../core/raster.ts';
import type { Plane } from '../../core/stack.ts';
import { clamp } from '../../core/statistics.ts';
import type { Edit, UnrolledMethod } from '../../core/unrolling.ts';
import type { Point } from '../../core/view.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import { dictionaryOf } from '../../methods/drnn/dictionary.ts';
import { createPatchProbe } from '../../methods/drnn/patch-probe.ts';
import { createRefill } from '../../methods/refilled-network.ts';
import { createRestorer } from '../../methods/restorer.ts';
import { type Layer, learnedLayers, proximalLayers } from '../../methods/unrolled/layers.ts';
import { gridLength } from '../../operators/grid.ts';
import type { NetworkStatus } from '../api.ts';
import { Memo, sameInputs } from '../memo.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { overviewOf } from '../overview.ts';
import { type Problem, psfOf, tunedRecipe } from '../problem.ts';
import { requestFor } from '../training.ts';
import { truthFor } from '../truth.ts';
import type { Workbench } from '../workbench.ts';
import type { Excerpt, OpenedLayer, OpenedPatch, Posed, Run, Score, UnrollApi } from './api.ts';
import { readRaster, readRuns, regionOf, type Staged, type Subject, stageExcerpt, strikingPixel } from './excerpt.ts';
import { type MethodRun, recordMethod } from './method-run.ts';
import { createScorer, psnrOf, type Scorer } from './scores.ts';
import { tintsFor } from './tints.ts';

interface Current {
  subject: Subject;
  model: Bd2n2Model;
}

/** The Unroll workspace's part of the engine. All but `current` is a cache, which any device can fill again. */
export class Unroller implements UnrollApi {
  private current: Current | undefined;
  private version = 0;
  private cache: { gpu: Gpu; memo: Memo } | undefined;
  /** The cache's buffers serve one call at a time. */
  private readonly queued = oneAtATime();
  private slowWork: AbortController | undefined;
  private readonly slowAnswers = new Map<string, { asked: unknown[]; value: unknown }>();

  constructor(private readonly bench: Workbench<unknown>) {
    bench.onReset((cause) => void (cause === 'opened' && this.release()));
  }

  async pose(excerpt: Excerpt): Promise<Posed> {
    const session = this.bench.session();
    const problem = await session.dataset.problem(excerpt.settings);
    const stack = problem.source.info;
    const { width, height, values } = kernelOf(psfOf(problem));
    const toTrain = LEARNED_METHODS.filter((method) => !session.modelFiles[method]);
    if (problem.kind === 'spikes') this.bench.library.keepOnly(toTrain.map((method) => requestFor(method, problem)));
    const order = await this.bench.orderFor('bd2n2', problem);
    return this.inTurn(async (job, memo) => {
      if (session !== this.bench.session()) throw new Cancelled('Another stack was opened meanwhile.');
      const model = await memo.get('bd2n2 model', order.identity, async () => (await order.recipe(job)) as Bd2n2Model);
      const layers = countLayers(model);
      const frame = clamp(excerpt.frame, 0, stack.frames - 1);
      const { runs, overview } = await memo.get('frame', [problem, frame], async () => {
        const runs = await readRuns(problem, frame);
        const planes = runs.map(({ samples }) => overviewOf(stack, samples));
        return { runs, overview: { ...planes[0], values: joined(planes) } };
      });
      const region = regionOf(excerpt, problem, { layers, overview, software: job.gpu.adapter.software });
      const subject = await memo.get('subject', [runs, session.truth, JSON.stringify(region)], () => ({
        problem,
        truth: truthFor(session, problem),
        frame,
        runs,
        region,
      }));
      if (subject !== this.current?.subject) this.version++;
      this.current = { subject, model };
      const { staged } = await this.staged(job, memo);
      const { stored, ...tints } = tintsFor(problem);
      return {
        version: this.version,
        stack,
        calibration: problem.calibration,
        frame,
        region,
        overview: { ...overview, tint: stored },
        observed: staged.observed,
        truth: staged.truth,
        psf: { width, height, values: Float32Array.from(values) },
        tints,
        striking: strikingPixel(staged, subject),
        layers,
        network: order.network as NetworkStatus,
        softThreshold: iterationsOf('ista', problem, 1)[0].activations[0],
      };
    });
  }

  run(method: UnrolledMethod, edits: Edit[]): Promise<Run> {
    return this.inTurn(async (job, memo) => (await this.recorded(job, memo, method)).run(job, editsOf(method, edits)));
  }

  openLayer(method: UnrolledMethod, edits: Edit[], layer: number, group: number): Promise<OpenedLayer> {
    return this.inTurn(async (job, memo) => {
      const { model } = this.posed();
      return (await this.recorded(job, memo, method)).open(
        job,
        editsOf(method, edits),
        clamp(layer, 1, countLayers(model)),
        clamp(group, 0, BAND_GROUPS[model.scene] - 1),
      );
    });
  }

  converged(): Promise<{ iterations: number; score: Score }> {
    return this.inTurn(async (job, memo) => {
      const { subject, staged, scorer } = await this.staged(job, memo);
      const { problem } = subject;
      const { grid } = staged.blur;
      return memo.get('converged', [staged], async (arena) => {
        const { run, estimate } = createRestorer(arena, grid, staged.observation, tunedRecipe('fista', problem));
        await run(job);
        const [score] = await scorer.scores(job, [await download(job.gpu, estimate, gridLength(grid))]);
        return { iterations: problem.calibration.iterations, score };
      });
    });
  }

  openPatch(wanted: Point): Promise<OpenedPatch> {
    return this.inTurn(async (job, memo) => {
      const { subject, staged } = await this.staged(job, memo);
      const { blur } = staged;
      const order = await this.bench.orderFor('drnn', subject.problem);
      const probe = await memo.get('patch probe', [staged, ...order.identity], async (arena) => {
        const model = (await order.recipe(job)) as DrnnModel;
        const { observation, borders, run } = createRefill(arena, blur, staged.observation, model);
        await run(job);
        return createPatchProbe(arena, blur.grid, observation.values, model, borders?.padding);
      });
      const { left, top, width, height } = subject.region;
      const [x, y] = [clamp(wanted.x - left, 0, width - 1), clamp(wanted.y - top, 0, height - 1)];
      const { patch, hidden, block } = await probe(job, { x, y }, blur.grid.frames >> 1);
      const network = order.network as NetworkStatus;
      return { pixel: { x: left + x, y: top + y }, patch: square(patch), hidden, block: square(block), network };
    });
  }

  drnnResult(): Promise<{ estimate: Raster; psnr: number | null }> {
    return this.slowly('result', [this.current?.subject], (job, model, subject) =>
      Arena.during(job.gpu, async (arena) => {
        const { blur, observation, truth } = await stageExcerpt(job, arena, subject);
        const restorer = createRestorer(arena, blur.grid, observation, model);
        await restorer.run(job);
        const estimate = await readRaster(job, blur.grid, restorer.estimate);
        return { estimate, psnr: psnrOf(estimate.values, truth, subject) };
      }),
    );
  }

  dictionary(): Promise<Dictionary> {
    return this.slowly('dictionary', [], dictionaryOf);
  }

  release(): Promise<void> {
    this.slowWork?.abort();
    return this.queued(async () => {
      this.cache?.memo.clear();
      this.slowAnswers.clear();
      this.current = undefined;
    });
  }

  private posed(): Current {
    if (!this.current) throw new Cancelled('Nothing is posed.');
    return this.current;
  }

  private staged(job: Job, memo: Memo): Promise<{ subject: Subject; staged: Staged; scorer: Scorer }> {
    const { subject } = this.posed();
    return memo.get('staged', [subject], async (arena) => {
      const staged = await stageExcerpt(job, arena, subject);
      const { threshold } = iterationsOf('ista', subject.problem, 1)[0].activations[0];
      return { subject, staged, scorer: createScorer(arena, staged, subject, threshold) };
    });
  }

  private async recorded(job: Job, memo: Memo, method: UnrolledMethod): Promise<MethodRun> {
    const { subject, model } = this.posed();
    const scene = await this.staged(job, memo);
    if (method === 'bd2n2')
      return memo.get(method, [scene, model], (arena) => recordMethod(job, arena, scene, learnedLayers(model), model));
    const count = countLayers(model);
    return memo.get(method, [scene, count], (arena) =>
      recordMethod(job, arena, scene, iterationsOf(method, subject.problem, count)),
    );
  }

  /** DRNN's long jobs have buffers of their own, so that the pointer's calls need not wait for them. */
  private async slowly<T>(
    name: string,
    inputs: unknown[],
    work: (job: Job, model: DrnnModel, subject: Subject) => Promise<T>,
  ): Promise<T> {
    const { subject } = this.posed();
    this.slowWork?.abort();
    this.slowWork = new AbortController();
    const { signal } = this.slowWork;
    const order = await this.bench.orderFor('drnn', subject.problem);
    const asked = [...inputs, ...order.identity];
    const known = this.slowAnswers.get(name);
    if (known && sameInputs(known.asked, asked)) return known.value as T;
    const withModel = async (job: Job): Promise<T> => work(job, (await order.recipe(job)) as DrnnModel, subject);
    const value = await this.bench.scheduler.run('batch', withModel, signal);
    this.slowAnswers.set(name, { asked, value });
    return value;
  }

  private inTurn<T>(work: (job: Job, memo: Memo) => Promise<T>): Promise<T> {
    return this.queued(() =>
      this.bench.scheduler.run('preview', (job) => {
        const { gpu } = job;
        if (this.cache?.gpu !== gpu) this.cache = { gpu, memo: new Memo(() => new Arena(gpu)) };
        return work(job, this.cache.memo);
      }),
    );
  }
}

function iterationsOf(method: 'ista' | 'fista', problem: Problem, iterations: number): Layer[] {
  const { kind: scene, calibration } = problem;
  return proximalLayers({ method, scene, lambda: calibration.lambda, iterations }, kernelOf(psfOf(problem)));
}

function editsOf(method: UnrolledMethod, edits: Edit[]): Edit[] {
  return edits.filter((edit) => edit.method === method);
}

function square(values: Float32Array): Plane {
  const side = Math.sqrt(values.length);
  return { width: side, height: side, values };
}
