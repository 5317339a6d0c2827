// What must be known of a movie before a frame can be localized, worked out once for previews and runs.
import type { Settings } from '../../core/settings.ts';
import type { Dataset } from '../dataset.ts';
import type { SpikesProblem } from '../problem.ts';
import type { Scheduler } from '../scheduler.ts';
import { calibrateMovie, calibrationKey, type MovieCalibration } from './calibrate-movie.ts';
import { type Localizer, localizerFor } from './localizer.ts';
import { SharedWork } from './shared-work.ts';

export interface Calibrated {
  problem: SpikesProblem;
  calibration: MovieCalibration;
}

export interface Prepared extends Calibrated {
  localizer: Localizer;
}

function finderKey(settings: Settings): string {
  const { method } = settings.localize;
  return JSON.stringify([calibrationKey(settings), method, method === 'bd2n2' && settings.seed]);
}

/** Changes whenever other spots would be found in the same frame. */
export function localizerKey(settings: Settings): string {
  const { method, refine } = settings.localize;
  return `${finderKey(settings)} ${method === 'gaussian' || refine}`;
}

export class Preparations {
  /** Of the network that is being trained. */
  training: { done: number; total: number } | null = null;
  private readonly calibrations = new SharedWork<MovieCalibration>();
  private readonly localizers = new SharedWork<Localizer>();

  constructor(
    private readonly dataset: Dataset,
    private readonly scheduler: Scheduler,
    private readonly onProgress: () => void,
  ) {}

  async calibrated(settings: Settings, signal: AbortSignal): Promise<Calibrated> {
    await this.dataset.source.indexed;
    const problem = (await this.dataset.problem({ ...settings, scene: 'spikes' })) as SpikesProblem;
    const calibration = await this.calibrations.get(calibrationKey(settings), signal, (stop) =>
      this.scheduler.run('batch', (job) => calibrateMovie(job, problem), stop),
    );
    return { problem, calibration };
  }

  async prepared(settings: Settings, signal: AbortSignal): Promise<Prepared> {
    const { problem, calibration } = await this.calibrated(settings, signal);
    const localizer = await this.localizers.get(finderKey(settings), signal, async (stop) => {
      let progress: Preparations['training'] = null;
      const onTraining = (done: number, total: number): void => {
        progress = { done, total };
        this.training = progress;
        this.onProgress();
      };
      try {
        return await this.scheduler.run(
          'batch',
          (job) => localizerFor(job, problem, calibration, settings.localize, onTraining),
          stop,
        );
      } finally {
        if (this.training === progress) this.training = null;
        this.onProgress();
      }
    });
    const { refine } = settings.localize;
    return { problem, calibration, localizer: localizer === 'gaussian' ? localizer : { ...localizer, refine } };
  }
}
