import * as v from 'valibot';
import { create } from 'zustand';
import { BAND_GROUPS } from '../../src/core/bands.ts';
import { MAX_LEARNED_LAYERS } from '../../src/core/model.ts';
import { finite, wholeNumber } from '../../src/core/schemas.ts';
import { type Edit, EditSchema, UNROLLED_METHODS, type UnrolledMethod } from '../../src/core/unrolling.ts';
import type { Point } from '../../src/core/view.ts';
import { useSession } from '../shell/session.ts';

/** In the order of a talk. */
export const VIEWS = ['problem', 'layers', 'inside', 'activation', 'pixel', 'drnn', 'atoms'] as const;
export type ViewId = (typeof VIEWS)[number];

export const SIDES = [16, 32, 64, 128, 256];

export interface UnrollState {
  view: ViewId;
  /** Counts from 0. */
  frame: number;
  /** Of the square of the frame that is restored. Null leaves each to the engine. */
  side: number | null;
  centre: Point | null;
  /** The one whose layer is opened. */
  method: UnrolledMethod;
  /** 0 is the start. Beyond the last layer it means the last. */
  layer: number;
  /** Of an image's wavelet bands. */
  group: number;
  /** The pixel that is followed, by its column and row in the frame. Null is the most striking one. */
  pixel: Point | null;
  /** An opened layer shows what its gradient step and its activation change, and not what they leave. */
  changes: boolean;
  /** Point sources are coloured by their square root, so that faint values show. */
  lifted: boolean;
  edits: Edit[];
  /** DRNN's hidden unit whose curve is shown. Both count from 0. Null is a clear soft threshold. */
  unit: { layer: number; index: number } | null;
}

export const UNROLL_DEFAULTS: UnrollState = {
  view: 'layers',
  frame: 0,
  side: null,
  centre: null,
  method: 'bd2n2',
  layer: 5,
  group: 0,
  pixel: null,
  changes: false,
  lifted: true,
  edits: [],
  unit: null,
};

export const UnrollStateSchema = v.strictObject({
  view: v.picklist(VIEWS),
  frame: wholeNumber(0),
  side: v.nullable(v.picklist(SIDES)),
  centre: v.nullable(v.strictObject({ x: finite, y: finite })),
  method: v.picklist(UNROLLED_METHODS),
  layer: wholeNumber(0, MAX_LEARNED_LAYERS),
  group: wholeNumber(0, BAND_GROUPS.image - 1),
  pixel: v.nullable(v.strictObject({ x: wholeNumber(0), y: wholeNumber(0) })),
  changes: v.boolean(),
  lifted: v.boolean(),
  edits: v.array(EditSchema),
  unit: v.nullable(v.strictObject({ layer: wholeNumber(0), index: wholeNumber(0) })),
}) satisfies v.GenericSchema<unknown, UnrollState>;

export const useUnroll = create<UnrollState>(() => UNROLL_DEFAULTS);

// Places and curves belong to one stack. A restarted engine has the same one again.
useSession.subscribe((now, before) => {
  const restarted = !before.stack && now.inputs.stack === before.inputs.stack;
  if (now.opening === before.opening || restarted) return;
  const { frame, side, centre, group, pixel, edits, unit } = UNROLL_DEFAULTS;
  useUnroll.setState({ frame, side, centre, group, pixel, edits, unit });
});
