import { Cancelled, messageOf } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { Job } from '../../gpu/job.ts';
import type { Recipe } from '../../methods/restorer.ts';
import type { Scheduler } from '../scheduler.ts';
import type { TrainStatus } from './api.ts';
import type { Course } from './course.ts';
import { createExaminer, type Examiner } from './examiner.ts';
import { Pausing } from './pausing.ts';

export type Progress = Pick<TrainStatus, 'phase' | 'note' | 'secondsLeft' | 'showing'>;
export type Preparation = (job: Job, say: (note: string) => void) => Promise<{ course: Course; fista: Recipe }>;

/**
 * One run that can be paused between any two slices of GPU work. It keeps its buffers meanwhile, so pausing does not
 * change its result. After a lost device it goes on from its last report.
 */
export class TrainingRun {
  progress: Progress = { phase: 'running', note: 'Preparing…', secondsLeft: null, showing: null };
  model: Model | undefined;
  readonly ended: Promise<void>;
  private readonly pausing = new Pausing();
  private readonly stopping = new AbortController();
  private prepared: { course: Course; examiner: Examiner } | undefined;
  private beganAt = 0;

  constructor(
    scheduler: Scheduler,
    prepare: Preparation,
    private stepping: boolean,
    private readonly onChange: () => void,
  ) {
    this.ended = scheduler
      .run('training', (job) => this.work(job, prepare), this.stopping.signal)
      .then(
        () => this.change({ phase: 'finished', secondsLeft: null }),
        (error) => {
          if (!(error instanceof Cancelled))
            this.change({ phase: 'failed', note: messageOf(error), secondsLeft: null });
        },
      );
  }

  pause(): void {
    if (this.progress.phase !== 'running' || this.stopping.signal.aborted) return;
    this.pausing.pause();
    this.change({ phase: 'paused' });
  }

  resume(stepping: boolean): void {
    this.stepping = stepping;
    if (this.progress.phase !== 'paused') return;
    this.pausing.resume();
    this.change({ phase: 'running' });
  }

  stop(): Promise<void> {
    this.stopping.abort();
    this.pausing.resume();
    return this.ended;
  }

  private async work(scheduled: Job, prepare: Preparation): Promise<void> {
    const waitForTurn = (): Promise<void> => this.pausing.passed().then(() => scheduled.checkpoint());
    const job = new Job(scheduled.gpu, { waitForTurn });
    if (!this.prepared) {
      const { course, fista } = await prepare(job, (note) => this.change({ note }));
      this.change({ note: 'Scoring the untrained network…' });
      this.prepared = { course, examiner: await createExaminer(job, course, fista) };
    }
    const { course, examiner } = this.prepared;
    await course.learn(job, this.model, async (model) => {
      const { steps, plannedSteps } = model.training;
      if (this.model && steps <= this.model.training.steps) return;
      const showing = await examiner(job, model, this.progress.showing);
      if (!this.model) this.beganAt = this.pausing.seconds();
      this.model = model;
      const secondsLeft = steps > 0 ? ((this.pausing.seconds() - this.beganAt) * (plannedSteps - steps)) / steps : null;
      this.change({ showing, secondsLeft, note: null });
      if (steps >= plannedSteps) return;
      if (this.stepping) this.pause();
      await job.checkpoint();
    });
  }

  private change(change: Partial<Progress>): void {
    this.progress = { ...this.progress, ...change };
    this.onChange();
  }
}
