import type { Settings } from '../../core/settings.ts';
import type { StackInfo } from '../../core/stack.ts';
import type { PointIndex } from '../../localize/point-index.ts';
import type { RunStatus, TableAnalysis, TableSummary } from './api.ts';
import { Latest, mapped, pause } from './latest.ts';
import { type Run, runKey } from './run.ts';
import type { DeskClient, TableOrder } from './table-desk.ts';

/** A table that is still growing is finished anew after a rest of this many times what that last took. */
const REST = 3;
/** The analysis would hold up the next table, so it begins only once a slider has come to rest. */
const SETTLE_MS = 400;

interface Circumstances {
  /** Their method is the run's. */
  settings: Settings;
  stack: StackInfo;
  /** Changes with the truth. */
  truth: number;
  /** The table that this one is shown beside. */
  beside?: RunTable;
  /** The picture of the table as it was has not been completed yet. */
  drawing: boolean;
  /** It is not in the figure, so only its run is told of. */
  hidden: boolean;
}

/** A run's finished table, kept up with the run and with the settings. */
export class RunTable {
  /** As of the last `status`. There is none before the first batch. */
  order: TableOrder | undefined;
  private readonly table: Latest<{ summary: TableSummary; index: PointIndex }>;
  private readonly analysis: Latest<TableAnalysis>;
  private frames = 0;
  private restUntil = 0;

  constructor(
    readonly run: Run,
    private readonly desk: DeskClient,
    onChange: () => void,
  ) {
    this.table = new Latest(onChange);
    this.analysis = new Latest(onChange);
  }

  get index(): PointIndex | undefined {
    return this.table.value?.index;
  }

  status(circumstances: Circumstances): RunStatus {
    const { run, desk } = this;
    const { settings, truth, drawing } = circumstances;
    const { state, range, done } = run.progress;
    const live = state === 'running';
    if (!live || !(this.table.busy || drawing || performance.now() < this.restUntil)) this.frames = done;
    const { pixelSizeNm, camera, drift, merge, filters } = settings.localize;
    const frames = done < range.count && done > 0 ? { ...range, count: done } : run.settings.localize.frames;
    const status: RunStatus = {
      ...structuredClone(run.progress),
      outdated: runKey(settings) !== runKey(run.settings),
      settings: {
        ...run.settings,
        localize: { ...run.settings.localize, pixelSizeNm, camera, drift, merge, filters, frames },
      },
      table: { current: false },
      analysis: { current: false },
    };
    if (this.frames === 0 || circumstances.hidden) return status;

    const order = this.orderUnder(circumstances, live);
    const key = JSON.stringify(order);
    this.order = order;
    if (order.units.pixelSizeNm !== circumstances.stack.pixelSizeNm)
      status.settings.localize.pixelSizeNm = order.units.pixelSizeNm;
    const table = this.table.get(key, async () => {
      const start = performance.now();
      const finished = await desk.finish(order);
      this.restUntil = performance.now() + REST * (performance.now() - start);
      return finished;
    });
    status.table = mapped(table, ({ summary }) => summary);
    if (live || !table.current) this.analysis.stop();
    if (live) return status;
    const analyse = async (signal: AbortSignal): Promise<TableAnalysis> => {
      await pause(SETTLE_MS, signal);
      return desk.analyse(order);
    };
    status.analysis = table.current
      ? this.analysis.get(`${key} ${truth}`, analyse)
      : { value: this.analysis.value, current: false };
    return status;
  }

  private orderUnder({ settings, stack, beside }: Circumstances, live: boolean): TableOrder {
    const { run } = this;
    const { drift, merge, filters, pixelSizeNm } = settings.localize;
    const units = run.unitsUnder(settings, pixelSizeNm ?? stack.pixelSizeNm);
    const { name, width, height, frames } = stack;
    const leader = drift ? beside?.order : undefined;
    return {
      run: run.id,
      scope: {
        name,
        field: { width, height, frames, pixelSizeNm: units.pixelSizeNm },
        range: { first: run.progress.range.first, count: this.frames },
        region: run.settings.localize.region,
      },
      units,
      // Drift takes long and needs all the frames.
      steps: { drift: drift && !live && !leader, merge, filters },
      driftOf: leader?.steps.drift ? leader : undefined,
    };
  }
}
