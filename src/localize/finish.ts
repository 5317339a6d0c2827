// From the rows that were found to the finished table, for the app and the command line alike.
import { COLUMNS, type Field, filterRows, type Localizations, shownOffset } from '../core/localizations.ts';
import type { TableSteps } from '../core/localize-settings.ts';
import { correctDrift, type DriftCorrection } from './drift.ts';
import { mergeBlinks } from './merge.ts';

export interface Finished {
  table: Localizations;
  /** It is `table` itself where no filter applies. */
  unfiltered: Localizations;
  correction: DriftCorrection | null;
}

/** Runs a step, or gives what it gave before for the same inputs. */
export type Recall = <T>(step: string, inputs: unknown[], compute: () => T) => T;

/** Filters come last, so that every row of the table obeys them and moving one never repeats the slow steps. */
export function finishRows(
  found: Localizations,
  field: Field,
  { drift, merge, filters }: TableSteps,
  recall: Recall = (_, __, compute) => compute(),
): Finished {
  const correction = drift ? recall('drift', [found], () => correctDrift(found, field)) : null;
  const steady = correction?.table ?? found;
  const unfiltered = merge ? recall('merge', [steady], () => mergeBlinks(steady)) : steady;
  const table = recall('filter', [unfiltered, JSON.stringify(filters)], () => filtered(unfiltered, filters));
  return { table, unfiltered, correction };
}

/** A value that is not known obeys no bound. A filter on a column that the table lacks is passed over. */
function filtered(table: Localizations, filters: TableSteps['filters']): Localizations {
  const tests = COLUMNS.flatMap((column) => {
    const [values, [least, most] = [null, null]] = [table[column], filters[column]];
    if (!values || (least === null && most === null)) return [];
    // Bounds are rounded as the values were, so that a row on a bound is kept.
    const stored = (bound: number): number =>
      values instanceof Float32Array ? Math.fround(bound) : bound - shownOffset(column);
    return { values, least: stored(least ?? -Infinity), most: stored(most ?? Infinity) };
  });
  if (tests.length === 0) return table;
  return filterRows(table, (row) =>
    tests.every(({ values, least, most }) => values[row] >= least && values[row] <= most),
  );
}
