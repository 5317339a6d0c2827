import { InputError, messageOf } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { METHOD_NAMES, type Settings } from '../../core/settings.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { feasible, type TrainingChoices } from '../../core/training-choices.ts';
import { encodeModel } from '../../formats/model-file.ts';
import { DRNN_PLAN } from '../../methods/drnn/train.ts';
import { BD2N2_STEPS } from '../../methods/unrolled/train.ts';
import { TUNING } from '../../methods/unrolled/train-on-pictures.ts';
import { tunedRecipe } from '../problem.ts';
import { truthFor } from '../truth.ts';
import type { Workbench } from '../workbench.ts';
import type { Prospect, ShelfEntry, TrainApi, TrainStatus } from './api.ts';
import { imageCourse } from './image-course.ts';
import type { Shelf } from './shelf.ts';
import { spikesCourse } from './spikes-course.ts';
import { type Preparation, type Progress, TrainingRun } from './training-run.ts';

const IDLE: Progress = { phase: 'idle', note: null, secondsLeft: null, showing: null };

const USUAL = {
  spikes: { bd2n2: { steps: BD2N2_STEPS, rate: null }, drnn: DRNN_PLAN },
  image: { bd2n2: { steps: TUNING.steps, rate: null }, drnn: { steps: null, rate: null } },
};

/** The Train workspace's part of the engine. */
export class Trainer implements TrainApi {
  private current:
    | { run: TrainingRun; name: string; kept?: { model: Model; id: string }; failure?: string }
    | undefined;
  private version = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly bench: Workbench<unknown>,
    private readonly models: Shelf,
  ) {
    bench.onReset((cause) => void (cause === 'opened' && this.discard()));
  }

  async prospect(settings: Settings): Promise<Prospect> {
    const session = this.bench.session();
    const problem = await session.dataset.problem(settings);
    const { calibration } = problem;
    return {
      calibration,
      truthName: truthFor(session, problem)?.source.info.name ?? null,
      usual: USUAL[calibration.kind],
    };
  }

  async start(
    wanted: TrainingChoices,
    settings: Settings,
    { pictures, stepping }: { pictures: NamedBlob[]; stepping: boolean },
  ): Promise<void> {
    const session = this.bench.session();
    const { dataset } = session;
    const prepare: Preparation = async (job, say) => {
      const problem = await dataset.problem(settings);
      const truth = truthFor(session, problem);
      const choices = feasible(wanted, problem.kind);
      const course =
        problem.kind === 'image'
          ? await imageCourse(job, problem, choices, { files: pictures, truth, asset: this.bench.host.asset, say })
          : await spikesCourse(job, problem, choices, { truth: truth?.source, say });
      return { course, fista: tunedRecipe('fista', problem) };
    };
    void this.current?.run.stop();
    const run = new TrainingRun(this.bench.scheduler, prepare, stepping, () => this.changed());
    this.current = { run, name: `${METHOD_NAMES[wanted.method]} for ${dataset.source.info.name}` };
    this.changed();
    void run.ended.then(async () => {
      if (run === this.current?.run && run.progress.phase === 'finished') await this.keep();
    });
  }

  async pause(): Promise<void> {
    this.current?.run.pause();
  }

  async resume(stepping: boolean): Promise<void> {
    this.current?.run.resume(stepping);
  }

  async discard(): Promise<void> {
    const stopped = this.current?.run.stop();
    this.current = undefined;
    this.changed();
    await stopped;
  }

  async statusAfter(seen: number): Promise<TrainStatus> {
    if (seen === this.version) await new Promise<void>((resolve) => this.waiting.push(resolve));
    const { run, kept, failure = null } = this.current ?? {};
    const shelved = kept !== undefined && kept.model === run?.model;
    return { ...(run?.progress ?? IDLE), version: this.version, shelved, shelfFailure: failure };
  }

  async modelFile(): Promise<Uint8Array<ArrayBuffer>> {
    const model = this.current?.run.model;
    if (!model) throw new InputError('There is no network yet.');
    return encodeModel(model);
  }

  /** A failure stays in the status, beside the network that can still be downloaded. */
  async keep(): Promise<void> {
    const { current } = this;
    const model = current?.run.model;
    const data = current?.run.progress.showing?.data;
    if (!model || !data) return;
    try {
      const { id } = await this.models.add(model, current.name, data);
      Object.assign(current, { kept: { model, id }, failure: undefined });
    } catch (error) {
      current.failure = messageOf(error);
    }
    this.changed();
  }

  shelf(): Promise<ShelfEntry[]> {
    return this.models.entries();
  }

  shelve(file: NamedBlob): Promise<ShelfEntry> {
    return this.models.addFile(file);
  }

  shelvedFile(id: string): Promise<Uint8Array<ArrayBuffer>> {
    return this.models.file(id);
  }

  rename(id: string, name: string): Promise<void> {
    return this.models.rename(id, name);
  }

  async remove(id: string): Promise<void> {
    await this.models.remove(id);
    if (this.current?.kept?.id !== id) return;
    this.current.kept = undefined;
    this.changed();
  }

  private changed(): void {
    this.version++;
    for (const wake of this.waiting.splice(0)) wake();
  }
}
