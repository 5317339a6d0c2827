import { backgroundFor, calibrate, type Survey, surveyStack } from '../calibrate/calibrate.ts';
import { calibrateImage } from '../calibrate/calibrate-image.ts';
import { type ImageSurvey, surveyImage } from '../calibrate/image-survey.ts';
import { sampleStack } from '../calibrate/sample.ts';
import { guessSceneKind, type SceneGuess } from '../calibrate/scene-kind.ts';
import { GIVEN } from '../calibrate/tuning.ts';
import { InputError, messageOf } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import type { PixelSource, SampleType, Series, StackInfo } from '../core/stack.ts';
import type { Problem } from './problem.ts';

/** One slow look at a movie, made once. */
interface Study<T> {
  pending: Promise<T>;
  value?: T;
  failure?: string;
}

const MAX_SIDE = 16_384;
const FULL_SCALE: Partial<Record<SampleType, number>> = { uint8: 255, uint16: 65_535 };

/** A stack, with what has been learnt about each of its movies. */
export class Dataset {
  private readonly guesses = new Map<string, Study<SceneGuess>>();
  private readonly surveys = new Map<string, Study<Survey | ImageSurvey>>();
  private last: Problem | undefined;

  constructor(readonly source: PixelSource) {}

  async problem(settings: Settings): Promise<Problem> {
    const { source } = this;
    const scene =
      chosenScene(settings) ??
      (await studied(this.guesses, this.seriesKey(settings), () => guessSceneKind(source, settings)));
    const channels = this.channelsOf(settings, scene);
    const survey = await studied(this.surveys, this.surveyKey(settings, scene), async () =>
      scene.kind === 'image'
        ? surveyImage(
            source,
            channels.map((channel) => ({ ...settings, channel })),
          )
        : surveyStack(await sampleStack(source, settings)),
    );
    return this.under(settings, scene, survey);
  }

  /** How far `problem` has come with this movie, without waiting for it. */
  progress(settings: Settings): { started: boolean; problem?: Problem; failure?: string } {
    const guess = this.guesses.get(this.seriesKey(settings));
    const scene = chosenScene(settings) ?? guess?.value;
    if (!scene) return { started: Boolean(guess), failure: guess?.failure };
    const survey = this.surveys.get(this.surveyKey(settings, scene));
    return {
      started: Boolean(survey),
      problem: survey?.value && this.under(settings, scene, survey.value),
      failure: survey?.failure,
    };
  }

  private seriesKey(series: Series): string {
    checkSeries(this.source.info, series);
    return `${series.channel} ${series.position}`;
  }

  private surveyKey(settings: Settings, scene: SceneGuess): string {
    const [channel] = this.channelsOf(settings, scene);
    return `${scene.kind} ${this.seriesKey({ ...settings, channel })}`;
  }

  private channelsOf({ channel }: Series, { kind }: SceneGuess): number[] {
    return kind === 'image' && this.source.info.colour && channel < 3 ? [0, 1, 2] : [channel];
  }

  private under(settings: Settings, scene: SceneGuess, survey: Survey | ImageSurvey): Problem {
    const last = this.last?.survey === survey ? this.last : undefined;
    if (last && JSON.stringify(last.settings) === JSON.stringify(settings)) return last;
    const posed = { source: this.source, settings, channels: this.channelsOf(settings, scene) };
    if ('levels' in survey) {
      const calibration = calibrateImage(survey, settings, scene.origin);
      const { white, ...levels } = calibration.scene.levels;
      const srgbWhite = settings.linearLight ? (FULL_SCALE[this.source.info.sampleType] ?? Math.max(0, white)) : null;
      this.last = { ...posed, kind: 'image', survey, calibration, tone: { ...levels, srgbWhite } };
    } else {
      const unchanged = last?.kind === 'spikes' && last.settings.background === settings.background;
      const background = unchanged ? last.background : backgroundFor(survey, settings);
      this.last = {
        ...posed,
        kind: 'spikes',
        survey,
        calibration: calibrate(survey, settings, scene.origin),
        background,
      };
    }
    return this.last;
  }
}

function chosenScene({ scene, degrade }: Settings): SceneGuess | undefined {
  if (scene) return { kind: scene, origin: GIVEN };
  return degrade ? { kind: 'image', origin: 'a picture to blur' } : undefined;
}

function studied<T>(studies: Map<string, Study<T>>, key: string, work: () => Promise<T>): Promise<T> {
  const known = studies.get(key);
  if (known) return known.pending;
  const study: Study<T> = { pending: work() };
  studies.set(key, study);
  study.pending.then(
    (value) => Object.assign(study, { value }),
    (error) => Object.assign(study, { failure: messageOf(error) }),
  );
  return study.pending;
}

export function checkSeries({ name, channels, positions }: StackInfo, { channel, position }: Series): void {
  if (channel >= channels) throw new InputError(`${name}: there is no channel ${channel + 1}; it has ${channels}.`);
  if (position >= positions)
    throw new InputError(`${name}: there is no position ${position + 1}; it has ${positions}.`);
}

export function checkSize({ name, width, height }: StackInfo): void {
  if (Math.max(width, height) <= MAX_SIDE) return;
  throw new InputError(`${name}: its frames are ${width} × ${height}, and the limit is ${MAX_SIDE} pixels a side.`);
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
