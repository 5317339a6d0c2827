// Drift without markers: the structure itself is tracked by cross-correlation, and then aligned point by point.
import { formatLength } from '../core/lengths.ts';
import { type Drift, type Field, filterRows, type Localizations } from '../core/localizations.ts';
import { seededRandom } from '../core/random.ts';
import { significant } from '../core/statistics.ts';
import { type Curve, middleFrame, sampled, spreadOf, withoutDrift } from './drift/curve.ts';
import { estimateDrift } from './drift/estimate.ts';
import { mergeBlinks } from './merge.ts';
import { segmentsOf } from './segments.ts';

/** Unless the drift was corrected, `table` is the one that was given. `message` is a sentence for the user. */
export type DriftCorrection = { table: Localizations; message: string } & (
  | { outcome: 'corrected'; drift: Drift }
  | { outcome: 'no drift' | 'too little data'; drift: null }
);

const MIN_BLINKS = 300;
const MIN_FRAMES = 10;
/** Odds of about 3,000 to 1. */
const MIN_EVIDENCE = 8;
/** A drift counts when it is this many times its error, and enough to blur anything. */
const MIN_RATIO = 3;
const MIN_SPREAD_NM = 3;
/** A correction less sure than this may blur as much as it mends, and a drift that matters could go unseen. */
const MAX_ERROR_NM = { toCorrect: 20, toRuleOut: 8 };
const TRIAL_RADIUS_NM = 100;

export function correctDrift(table: Localizations, field: Field): DriftCorrection {
  const unchanged = (outcome: 'no drift' | 'too little data', message: string): DriftCorrection => ({
    outcome,
    table,
    drift: null,
    message: `${message} Nothing was changed.`,
  });
  const tooLittle = (cause: string) =>
    unchanged('too little data', `There is too little data to correct drift: ${cause}.`);
  // One blink's rows lie together whatever the drift, and so do a hot pixel's.
  const blinks = mergeBlinks(table);
  const frames = segmentsOf(blinks, 100).map((run) => middleFrame(blinks, run));
  if (blinks.count < MIN_BLINKS || frames.length < MIN_FRAMES) {
    return tooLittle(`it takes at least ${MIN_BLINKS} blinks, spread over ${MIN_FRAMES} frames or more`);
  }
  const { curve, evidence } = estimateDrift(blinks, field);
  const errorNm = spreadOf(errorOnTrial(blinks, field, curve), frames);
  const detectable = Math.max(MIN_SPREAD_NM, MIN_RATIO * errorNm);
  const moves = evidence >= MIN_EVIDENCE && spreadOf(curve, frames) >= detectable;
  if (!(errorNm <= (moves ? MAX_ERROR_NM.toCorrect : MAX_ERROR_NM.toRuleOut))) {
    return tooLittle('too little of the same structure is seen at different times');
  }
  if (!moves)
    return unchanged('no drift', `No drift was found; one of about ${roughly(detectable)} RMS would have shown.`);

  const last = table.frame[table.count - 1];
  const drift = sampled(curve, Math.max(field.frames, last + 1), table.frame[0], last);
  const farthest = drift.x.reduce((most, x, frame) => Math.max(most, Math.hypot(x, drift.y[frame])), 0);
  return {
    outcome: 'corrected',
    table: steadied(table, drift),
    drift,
    message: `A drift of up to ${formatLength(significant(farthest))} was corrected, to about ${roughly(errorNm)} RMS.`,
  };
}

export function steadied(table: Localizations, drift: Drift): Localizations {
  return withoutDrift(table, (frame) => ({ x: drift.x[frame], y: drift.y[frame] }));
}

function roughly(nanometres: number): string {
  return formatLength(Math.ceil(nanometres));
}

/**
 * A fit finds some curve even in an even scatter, or along parallel filaments. So half of the blinks are moved along a
 * known half circle, and must give the same curve again with that added. This is by how much they do not.
 */
function errorOnTrial(blinks: Localizations, field: Field, curve: Curve): Curve {
  const [first, last] = [blinks.frame[0], blinks.frame[blinks.count - 1]];
  const trial: Curve = (frame) => {
    const angle = (Math.PI * (frame - first)) / (last - first);
    return { x: TRIAL_RADIUS_NM * Math.cos(angle), y: TRIAL_RADIUS_NM * Math.sin(angle) };
  };
  const random = seededRandom(0);
  const half = filterRows(blinks, () => random.uniform() < 0.5);
  const again = estimateDrift(withoutDrift(half, trial), field).curve;
  return (frame) => {
    const [found, taken, expected] = [again(frame), trial(frame), curve(frame)];
    return { x: found.x + taken.x - expected.x, y: found.y + taken.y - expected.y };
  };
}
