import type { Background } from '../calibrate/background.ts';
import { backgroundFor, calibrate, type Survey, surveyStack } from '../calibrate/calibrate.ts';
import { sampleStack } from '../calibrate/sample.ts';
import { InputError } from '../core/errors.ts';
import type { Calibration, Settings } from '../core/settings.ts';
import type { PixelSource, Series, StackInfo } from '../core/stack.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Recipe } from '../methods/restorer.ts';

/** A stack under some settings: all that a method needs to run on it. */
export interface Problem {
  source: PixelSource;
  settings: Settings;
  survey: Survey;
  calibration: Calibration;
  background: Background;
}

/** Room for the margin of the widest PSF. */
const MOST_MARGIN = 2 * 64 + 3;

/** A stack, with what has been learnt about each of its movies. */
export class Dataset {
  private readonly started = new Map<string, Promise<Survey>>();
  private readonly finished = new Map<string, Survey>();
  private last: Problem | undefined;

  constructor(readonly source: PixelSource) {}

  async problem(settings: Settings): Promise<Problem> {
    const key = this.seriesKey(settings);
    const pending = this.started.get(key) ?? sampleStack(this.source, settings).then(surveyStack);
    this.started.set(key, pending);
    const survey = await pending;
    this.finished.set(key, survey);
    return this.under(settings, survey);
  }

  /** Undefined until `problem` has surveyed this movie. */
  problemIfReady(settings: Settings): Problem | undefined {
    const survey = this.finished.get(this.seriesKey(settings));
    return survey && this.under(settings, survey);
  }

  surveyStarted(series: Series): boolean {
    return this.started.has(this.seriesKey(series));
  }

  private seriesKey(series: Series): string {
    checkSeries(this.source.info, series);
    return `${series.channel} ${series.position}`;
  }

  private under(settings: Settings, survey: Survey): Problem {
    const last = this.last?.survey === survey ? this.last : undefined;
    if (last && JSON.stringify(last.settings) === JSON.stringify(settings)) return last;
    const background =
      last && last.settings.background === settings.background ? last.background : backgroundFor(survey, settings);
    this.last = { source: this.source, settings, survey, calibration: calibrate(survey, settings), background };
    return this.last;
  }
}

export function proximalRecipe(method: 'ista' | 'fista', { calibration, settings }: Problem): Recipe {
  return { method, psf: calibration.scene.psf, lambda: calibration.lambda, iterations: settings.iterations };
}

export function checkSeries({ name, channels, positions }: StackInfo, { channel, position }: Series): void {
  if (channel >= channels) throw new InputError(`${name}: there is no channel ${channel + 1}; it has ${channels}.`);
  if (position >= positions)
    throw new InputError(`${name}: there is no position ${position + 1}; it has ${positions}.`);
}

export function checkFitsGpu({ name, width, height }: StackInfo, gpu: Gpu): void {
  if (4 * (width + MOST_MARGIN) * (height + MOST_MARGIN) <= gpu.maxBinding) return;
  const side = Math.floor(Math.sqrt(gpu.maxBinding / 4)) - MOST_MARGIN;
  throw new InputError(`${name}: its frames are ${width} × ${height}, and this GPU takes up to ${side} × ${side}.`);
}

export function checkTruthMatches(truth: StackInfo, stack: StackInfo): void {
  const shape = ({ width, height, frames }: StackInfo): string => `${frames} × ${width} × ${height}`;
  if (shape(truth) === shape(stack)) return;
  throw new InputError(
    `${truth.name}: a truth must have the frames and size of ${stack.name}, ${shape(stack)}, not ${shape(truth)}.`,
  );
}

/** A truth with one channel or position serves them all. */
export function truthSeries({ channels, positions }: StackInfo, { channel, position }: Series): Series {
  return { channel: Math.min(channel, channels - 1), position: Math.min(position, positions - 1) };
}
