import * as v from 'valibot';
import { COLUMNS } from './localizations.ts';
import { finite, nonNegative, positive, wholeNumber } from './schemas.ts';

export const LOCALIZE_METHODS = ['bd2n2', 'fista', 'gaussian'] as const;
export type LocalizeMethod = (typeof LOCALIZE_METHODS)[number];

const unknown = <Schema extends v.GenericSchema>(schema: Schema) => v.optional(v.nullable(schema), null);

/** What is known of the camera. A preset is one of these. */
export const CameraSettingsSchema = v.strictObject({
  /** Counts to a detected photon, with any electron multiplication. */
  gain: unknown(positive),
  /** Counts in the dark. */
  offset: unknown(finite),
  /** Electron multiplication doubles the variance of shot noise. */
  emccd: unknown(v.boolean()),
  /** What was measured in dark frames, in counts. */
  dark: unknown(v.strictObject({ name: v.string(), offset: finite, readNoise: nonNegative })),
});
export type CameraSettings = v.InferOutput<typeof CameraSettingsSchema>;

/** Whatever is null is estimated, or means the whole. */
export const LocalizeSettingsSchema = v.strictObject({
  method: v.optional(v.picklist(LOCALIZE_METHODS), 'bd2n2'),
  /** Whether the joint fit follows `bd2n2` or `fista`. */
  refine: v.optional(v.boolean(), true),
  pixelSizeNm: unknown(positive),
  camera: v.optional(CameraSettingsSchema, {}),
  /** The rise of a pixel's variance with each count. */
  slope: unknown(nonNegative),
  /** The usual spot's summed counts. */
  brightness: unknown(positive),
  /** Counts from 0. */
  frames: unknown(v.strictObject({ first: wholeNumber(0), count: wholeNumber(1) })),
  /** In camera pixels. */
  region: unknown(
    v.strictObject({ left: wholeNumber(0), top: wholeNumber(0), width: wholeNumber(1), height: wholeNumber(1) }),
  ),
  drift: v.optional(v.boolean(), false),
  merge: v.optional(v.boolean(), false),
  /** The least and the greatest value that a row may have in a column of the CSV file, or null for no bound. */
  filters: v.optional(v.record(v.picklist(COLUMNS), v.tuple([v.nullable(finite), v.nullable(finite)])), {}),
});
export type LocalizeSettings = v.InferOutput<typeof LocalizeSettingsSchema>;

/** What is done to the rows once they are found. */
export type TableSteps = Pick<LocalizeSettings, 'drift' | 'merge' | 'filters'>;

export const DEFAULT_LOCALIZE_SETTINGS: LocalizeSettings = v.parse(LocalizeSettingsSchema, {});

/** One calibrated value, as the user is shown it. */
export interface MovieValue {
  id: 'width' | 'noise' | 'slope' | 'background' | 'brightness' | 'density' | 'gain' | 'offset' | 'hot pixels';
  label: string;
  /** In the unit of the setting that overrides it. */
  value: number;
  /** With its unit, and its spread where it has one. */
  text: string;
  origin: string;
}

export interface MovieReport {
  values: MovieValue[];
  /** Where the movie does not fit the model, or photon counts rest on an assumption. */
  notices: string[];
}
