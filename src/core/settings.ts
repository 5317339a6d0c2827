import * as v from 'valibot';
import { MAX_LEARNED_LAYERS } from './model.ts';
import { MAX_PSF_SIGMA, MAX_PSF_SIZE, MIN_PSF_SIGMA, type Psf } from './psf.ts';
import type { Scene } from './scene.ts';
import { sum } from './statistics.ts';

export const METHODS = ['ista', 'fista', 'bd2n2', 'drnn'] as const;
export type Method = (typeof METHODS)[number];

export const METHOD_NAMES: Record<Method, string> = { ista: 'ISTA', fista: 'FISTA', bd2n2: 'BD²N²', drnn: 'DRNN' };

/** The methods that follow λ, and have nothing to train. */
export function isProximal(method: Method): method is 'ista' | 'fista' {
  return method === 'ista' || method === 'fista';
}

export const MAX_ITERATIONS = 5000;

/** What the user has chosen. Whatever is null is estimated from the data. */
export interface Settings {
  psf: Psf | null;
  /** The deviation of the noise on the background, in the units of the data. */
  noise: number | null;
  /** One level for every pixel and frame, in place of the estimated map. */
  background: number | null;
  lambda: number | null;
  /** Of ISTA and FISTA. */
  iterations: number;
  /** Of BD²N². */
  layers: number;
  /** Of the networks' training. */
  seed: number;
  /** Both count from 0. */
  channel: number;
  position: number;
}

export const DEFAULT_SETTINGS: Settings = {
  psf: null,
  noise: null,
  background: null,
  lambda: null,
  iterations: 200,
  layers: 20,
  seed: 1,
  channel: 0,
  position: 0,
};

/** The values in use, whether given or estimated. */
export interface Calibration {
  scene: Scene;
  /** The typical level of the background. */
  background: number;
  lambda: number;
  /** Where each value came from, in words for the user. */
  origins: Record<'psf' | 'noise' | 'background' | 'lambda', string>;
  notices: string[];
}

export const finite = v.pipe(v.number(), v.finite());
export const positive = v.pipe(finite, v.gtValue(0));
export const nonNegative = v.pipe(finite, v.minValue(0));
export const wholeNumber = (least: number, most = 2 ** 31 - 1): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

export const PsfSchema: v.GenericSchema<Psf> = v.pipe(
  v.variant('kind', [
    v.object({
      kind: v.literal('gaussian'),
      sigma: v.pipe(finite, v.minValue(MIN_PSF_SIGMA), v.maxValue(MAX_PSF_SIGMA)),
      size: v.optional(wholeNumber(1, MAX_PSF_SIZE)),
    }),
    v.object({
      kind: v.literal('measured'),
      width: wholeNumber(1, MAX_PSF_SIZE),
      height: wholeNumber(1, MAX_PSF_SIZE),
      values: v.array(finite),
    }),
  ]),
  v.check(
    (psf) => psf.kind === 'gaussian' || (psf.values.length === psf.width * psf.height && sum(psf.values) > 0),
    'The values must fill the kernel and have a positive sum',
  ),
);

export const SettingsSchema = v.strictObject({
  psf: v.nullable(PsfSchema),
  noise: v.nullable(positive),
  background: v.nullable(finite),
  lambda: v.nullable(nonNegative),
  iterations: wholeNumber(1, MAX_ITERATIONS),
  layers: wholeNumber(1, MAX_LEARNED_LAYERS),
  seed: wholeNumber(0),
  channel: wholeNumber(0),
  position: wholeNumber(0),
}) satisfies v.GenericSchema<Settings>;
