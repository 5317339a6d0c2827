// Where the tables are kept and worked on. All of it is slow CPU work, so the browser gives it a thread of its own.
import { InputError } from '../../core/errors.ts';
import { COLUMNS, concatenateLocalizations, type Localizations, selectRows } from '../../core/localizations.ts';
import type { TableSteps } from '../../core/localize-settings.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { readLocalizationsCsv } from '../../formats/table/read-csv.ts';
import { writeDriftCsv } from '../../formats/table/write-csv.ts';
import { steadied } from '../../localize/drift.ts';
import { type Finished, finishRows, type Recall } from '../../localize/finish.ts';
import { indexPoints, type PointIndex } from '../../localize/point-index.ts';
import { resolutionWithin, type Scope, scoreWithin } from '../../localize/scope.ts';
import { columnHistogram, countsPerFrame, subpixelHistogram, typicalUncertainty } from '../../localize/summary.ts';
import { UNCERTAINTY } from '../../localize/table.ts';
import { tableFile } from '../../localize/table-files.ts';
import { converted, type Units } from '../../localize/units.ts';
import { STORM_MOVIE, simulatedMolecules } from '../../simulate/movies.ts';
import { sameInputs } from '../memo.ts';
import type { SavedFormat, TableAnalysis, TableSummary } from './api.ts';

/** All that decides a finished table. */
export interface TableOrder {
  run: number;
  /** Its range is of the frames that have been localized. */
  scope: Scope;
  units: Units;
  steps: TableSteps;
  /** A table that is shown beside another takes that one's drift, so that the two lie on each other. */
  driftOf?: TableOrder;
}

interface Kept {
  /** As they were found, in `units`. */
  batches: Localizations[];
  units: Units;
  recall: Recall;
}

/** The desk as the engine has it, on this thread or another. */
export type DeskClient = {
  [Name in Exclude<keyof TableDesk, 'file'>]: (
    ...inputs: Parameters<TableDesk[Name]>
  ) => ReturnType<TableDesk[Name]> | Promise<Awaited<ReturnType<TableDesk[Name]>>>;
};

export class TableDesk {
  private readonly runs = new Map<number, Kept>();
  private truth: { table: Localizations; file?: NamedBlob; pixelSizeNm?: number | null } | undefined;

  /** A run keeps to one set of units. */
  append(run: number, rows: Localizations, units: Units): void {
    const kept = this.runs.get(run) ?? { batches: [], units, recall: lastResults() };
    kept.batches.push(rows);
    this.runs.set(run, kept);
  }

  drop(run: number): void {
    this.runs.delete(run);
  }

  finish(order: TableOrder): { summary: TableSummary; index: PointIndex } {
    const { found, table, unfiltered, correction } = this.finished(order);
    const { field } = order.scope;
    const summary: TableSummary = {
      frames: order.scope.range.count,
      rows: table.count,
      unfiltered: unfiltered.count,
      typicalUncertaintyNm: typicalUncertainty(table),
      uncertainty: UNCERTAINTY,
      histograms: Object.fromEntries(COLUMNS.map((column) => [column, columnHistogram(unfiltered, table, column)])),
      perFrame: { found: countsPerFrame(found, field), kept: countsPerFrame(table, field) },
      subpixel: subpixelHistogram(found, field),
      drift: correction && { outcome: correction.outcome, message: correction.message, curve: correction.drift },
    };
    return { summary, index: indexPoints(table, field) };
  }

  async analyse(order: TableOrder): Promise<TableAnalysis> {
    const { found, table, recall } = this.finished(order);
    const { scope, units } = order;
    // Its lengths may have been in pixels.
    if (this.truth?.file && this.truth.pixelSizeNm !== units.pixelSizeNm)
      await this.openTruth(this.truth.file, units.pixelSizeNm);
    const truth = this.truth?.table;
    const scoreAgainst = (known: Localizations): TableAnalysis['score'] => {
      const { pairs: _, ...score } = scoreWithin(found, known, scope);
      return score;
    };
    return {
      frc: recall('resolution', [table], () => resolutionWithin(table, scope)),
      score: truth ? recall('score', [found, truth], () => scoreAgainst(truth)) : null,
    };
  }

  rows(order: TableOrder, first: number, count: number): Localizations {
    const { table } = this.finished(order);
    return selectRows(
      table,
      Array.from({ length: Math.min(count, table.count - first) }, (_, i) => first + i),
    );
  }

  file(order: TableOrder, format: SavedFormat): AsyncIterable<Uint8Array> | Iterable<Uint8Array> {
    const { table, correction } = this.finished(order);
    if (format !== 'drift') return tableFile(table, order.scope, format);
    if (!correction?.drift) throw new InputError('No drift has been corrected.');
    return writeDriftCsv(correction.drift);
  }

  async openTruth(
    file: NamedBlob | 'storm sample',
    pixelSizeNm: number | null,
  ): Promise<{ rows: number; notices: string[] }> {
    if (file === 'storm sample') {
      this.truth = { table: simulatedMolecules(STORM_MOVIE) };
      return { rows: this.truth.table.count, notices: [] };
    }
    const { table, notices } = await readLocalizationsCsv(file, pixelSizeNm);
    this.truth = { table, file, pixelSizeNm };
    return { rows: table.count, notices };
  }

  closeTruth(): void {
    this.truth = undefined;
  }

  private finished({ run, scope, units, steps, driftOf }: TableOrder): Finished & Kept & { found: Localizations } {
    const kept = this.runs.get(run);
    if (!kept) throw new InputError('Nothing has been localized yet.');
    if (kept.batches.length > 1) kept.batches = [concatenateLocalizations(kept.batches)];
    const { batches, recall } = kept;
    const found = recall('units', [batches[0], JSON.stringify(units)], () => converted(batches[0], kept.units, units));
    if (!driftOf) return { ...kept, found, ...finishRows(found, scope.field, steps, recall) };
    const drift = this.finished(driftOf).correction?.drift;
    const aligned = drift ? recall('align', [found, drift], () => steadied(found, drift)) : found;
    return { ...kept, found, ...finishRows(aligned, scope.field, { ...steps, drift: false }, recall) };
  }
}

function lastResults(): Recall {
  const known = new Map<string, { inputs: unknown[]; value: unknown }>();
  return <T>(step: string, inputs: unknown[], compute: () => T): T => {
    const last = known.get(step);
    if (last && sameInputs(last.inputs, inputs)) return last.value as T;
    known.delete(step);
    const value = compute();
    known.set(step, { inputs, value });
    return value;
  };
}
