import * as v from 'valibot';
import { DEFAULT_LOCALIZE_SETTINGS, type LocalizeSettings, LocalizeSettingsSchema } from './localize-settings.ts';
import { type LearnedMethod, MAX_LEARNED_LAYERS } from './model.ts';
import type { Psf } from './psf.ts';
import { PsfSchema } from './psf-schema.ts';
import { type ImageScene, SCENE_KINDS, type Scene, type SceneKind } from './scene.ts';
import { finite, nonNegative, positive, wholeNumber } from './schemas.ts';

export const METHODS = ['ista', 'fista', 'bd2n2', 'drnn', 'wiener', 'richardson-lucy'] as const;
export type Method = (typeof METHODS)[number];

export const METHOD_NAMES: Record<Method, string> = {
  ista: 'ISTA',
  fista: 'FISTA',
  bd2n2: 'BD²N²',
  drnn: 'DRNN',
  wiener: 'Wiener',
  'richardson-lucy': 'Richardson-Lucy',
};

export function isLearned(method: string): method is LearnedMethod {
  return method === 'bd2n2' || method === 'drnn';
}

export const MAX_ITERATIONS = 5000;

/** The knobs of the methods that learn nothing. */
export interface Tuning {
  /** Of ISTA and FISTA. */
  lambda: number;
  iterations: number;
  /** The weight of Wiener's prior against the data. */
  balance: number;
  richardsonLucyIterations: number;
}

/** What the user has chosen. Whatever is null is estimated from the data. */
export interface Settings extends Nullable<Tuning> {
  scene: SceneKind | null;
  psf: Psf | null;
  /** The deviation of the noise, in the units of the data: on the background, or at an image's typical brightness. */
  noise: number | null;
  /** For spikes: one level for every pixel and frame, in place of the estimated map. */
  background: number | null;
  /** For an image: its values are sRGB, and the blur acted on the light that they encode. */
  linearLight: boolean;
  /** The stack is sharp. It becomes the truth, and is blurred with the PSF and given noise of this deviation. */
  degrade: { noise: number } | null;
  /** Of BD²N². */
  layers: number;
  /** Of the networks' training, and of the noise that `degrade` adds. */
  seed: number;
  /** Both count from 0. */
  channel: number;
  position: number;
  localize: LocalizeSettings;
}

type Nullable<T> = { [Key in keyof T]: T[Key] | null };

export const DEFAULT_SETTINGS: Settings = {
  scene: null,
  psf: null,
  noise: null,
  background: null,
  linearLight: false,
  degrade: null,
  lambda: null,
  iterations: null,
  balance: null,
  richardsonLucyIterations: null,
  layers: 20,
  seed: 1,
  channel: 0,
  position: 0,
  localize: DEFAULT_LOCALIZE_SETTINGS,
};

interface Calibrated extends Tuning {
  /** Where each value came from, in words for the user. */
  origins: Record<'scene' | 'psf' | 'noise' | 'background' | keyof Tuning, string>;
  notices: string[];
}

export interface SpikesCalibration extends Calibrated {
  kind: 'spikes';
  scene: Scene;
  /** The typical level of the background. */
  background: number;
}

export interface ImageCalibration extends Calibrated {
  kind: 'image';
  scene: ImageScene;
}

/** The values in use, whether given or estimated. */
export type Calibration = SpikesCalibration | ImageCalibration;

export const SettingsSchema = v.strictObject({
  scene: v.nullable(v.picklist(SCENE_KINDS)),
  psf: v.nullable(PsfSchema),
  noise: v.nullable(positive),
  background: v.nullable(finite),
  linearLight: v.boolean(),
  degrade: v.nullable(v.strictObject({ noise: nonNegative })),
  lambda: v.nullable(nonNegative),
  iterations: v.nullable(wholeNumber(1, MAX_ITERATIONS)),
  balance: v.nullable(positive),
  richardsonLucyIterations: v.nullable(wholeNumber(1, MAX_ITERATIONS)),
  layers: wholeNumber(1, MAX_LEARNED_LAYERS),
  seed: wholeNumber(0),
  channel: wholeNumber(0),
  position: wholeNumber(0),
  localize: LocalizeSettingsSchema,
}) satisfies v.GenericSchema<unknown, Settings>;
