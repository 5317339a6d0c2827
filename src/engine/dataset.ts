import type { Background } from '../calibrate/background.ts';
import { backgroundFor, calibrate, type Survey, surveyStack } from '../calibrate/calibrate.ts';
import { sampleStack } from '../calibrate/sample.ts';
import { InputError, messageOf } from '../core/errors.ts';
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

interface SurveyState {
  pending: Promise<Survey>;
  survey?: Survey;
  failure?: string;
}

/** Room for the margin of the widest PSF. */
const MOST_MARGIN = 2 * 64 + 3;

/** A stack, with what has been learnt about each of its movies. */
export class Dataset {
  private readonly surveys = new Map<string, SurveyState>();
  private last: Problem | undefined;

  constructor(readonly source: PixelSource) {}

  async problem(settings: Settings): Promise<Problem> {
    const key = this.seriesKey(settings);
    const state = this.surveys.get(key) ?? { pending: sampleStack(this.source, settings).then(surveyStack) };
    this.surveys.set(key, state);
    try {
      state.survey = await state.pending;
      return this.under(settings, state.survey);
    } catch (error) {
      state.failure = messageOf(error);
      throw error;
    }
  }

  /** How far `problem` has come with this movie, without waiting for it. */
  progress(settings: Settings): { started: boolean; problem?: Problem; failure?: string } {
    const state = this.surveys.get(this.seriesKey(settings));
    return {
      started: Boolean(state),
      problem: state?.survey && this.under(settings, state.survey),
      failure: state?.failure,
    };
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
  return { method, psf: calibration.scene.psf, lambda: calibration.lambda, iterations: calibration.iterations };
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
