import { Cancelled, InputError, messageOf } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';
import type { StackInfo } from '../../core/stack.ts';
import type { Job } from '../../gpu/job.ts';
import { cameraFor, tableOf } from '../../localize/table.ts';
import type { Units } from '../../localize/units.ts';
import type { FrameRange } from '../batches.ts';
import type { Scheduler } from '../scheduler.ts';
import type { RunStatus } from './api.ts';
import { localizeStack } from './localize-stack.ts';
import { localizerKey, type Preparations, type Prepared } from './preparations.ts';
import type { DeskClient } from './table-desk.ts';

export interface RunSurroundings {
  scheduler: Scheduler;
  preparations: Preparations;
  desk: DeskClient;
  onProgress(): void;
}

/** Batches also end after this many frames, so that a slow adapter has something to show early. */
const FIRST_GLIMPSES = [4, 16];

/** Changes whenever a run would find other spots. */
export function runKey(settings: Settings): string {
  return JSON.stringify([localizerKey(settings), settings.localize.frames, settings.localize.region]);
}

export function rangeOf({ localize }: Settings, { name, frames }: StackInfo): FrameRange {
  const range = localize.frames ?? { first: 0, count: frames };
  if (range.first + range.count <= frames) return range;
  throw new InputError(`${name}: there is no frame ${range.first + range.count}; it has ${frames}.`);
}

/** One method over some frames. Its progress is plain data, so it can go on after a cancel or on a new device. */
export class Run {
  private static begun = 0;
  readonly id = ++Run.begun;
  readonly progress: Omit<RunStatus, 'outdated' | 'settings' | 'table' | 'analysis'>;
  private prepared: Prepared | undefined;
  private stop = new AbortController();
  private ended: Promise<void> = Promise.resolve();

  constructor(
    private readonly around: RunSurroundings,
    readonly settings: Settings,
    private readonly pixelSizeNm: number,
    range: FrameRange,
  ) {
    const passedOver = { frames: 0, spots: 0 };
    this.progress = { state: 'cancelled', range, done: 0, found: 0, passedOver, recoveries: 0, seconds: 0 };
  }

  /** Of its table under these settings. It has none before its first batch. */
  unitsUnder({ localize }: Settings, pixelSizeNm: number | null): Units {
    const { gain, offset } = cameraFor((this.prepared as Prepared).calibration.model, localize.camera);
    return { gain, offset, pixelSizeNm: pixelSizeNm ?? this.pixelSizeNm };
  }

  /** Does nothing to a run that is going or complete. */
  proceed(): void {
    const { progress } = this;
    if (progress.state === 'running' || progress.state === 'finished') return;
    this.stop = new AbortController();
    Object.assign(progress, { state: 'running', failure: undefined });
    this.ended = this.localize(this.stop.signal)
      .then(
        () => ({ state: 'finished' }),
        (error) =>
          error instanceof Cancelled ? { state: 'cancelled' } : { state: 'failed', failure: messageOf(error) },
      )
      .then((end) => {
        Object.assign(progress, end);
        this.around.onProgress();
      });
  }

  cancel(): Promise<void> {
    this.stop.abort();
    return this.ended;
  }

  async discard(): Promise<void> {
    await this.cancel();
    await this.around.desk.drop(this.id);
  }

  private async localize(signal: AbortSignal): Promise<void> {
    const { scheduler, preparations } = this.around;
    const { progress } = this;
    const { count } = progress.range;
    this.prepared ??= await preparations.prepared(this.settings, signal);
    let attempts = 0;
    await scheduler.run(
      'batch',
      async (job) => {
        if (attempts++ > 0) progress.recoveries++;
        for (const end of [...FIRST_GLIMPSES, count]) await this.localizeUpTo(job, Math.min(end, count));
      },
      signal,
    );
  }

  private async localizeUpTo(job: Job, end: number): Promise<void> {
    const { settings, progress, around } = this;
    if (progress.done >= end) return;
    const { problem, calibration, localizer } = this.prepared as Prepared;
    const units = this.unitsUnder(settings, null);
    const rest = { first: progress.range.first + progress.done, count: end - progress.done };
    let since = performance.now();
    for await (const batch of localizeStack(job, problem, calibration, localizer, rest, settings.localize.region)) {
      // The desk may be busy with another table, and takes its messages in order.
      void around.desk.append(this.id, tableOf(batch.spots, units.pixelSizeNm, units), units);
      progress.done += batch.frames;
      progress.found += batch.spots.length;
      progress.passedOver.frames += batch.passedOver.frames;
      progress.passedOver.spots += batch.passedOver.spots;
      progress.seconds += (performance.now() - since) / 1000;
      since = performance.now();
      around.onProgress();
      if (progress.done < progress.range.count) await job.checkpoint();
    }
  }
}
