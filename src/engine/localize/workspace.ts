import { InputError } from '../../core/errors.ts';
import { LOCALIZE_METHODS, type LocalizeMethod } from '../../core/localize-settings.ts';
import type { Settings } from '../../core/settings.ts';
import type { NamedBlob, PixelSource } from '../../core/stack.ts';
import { clamp } from '../../core/statistics.ts';
import { profileOfPlane, profileOfPoints } from '../../localize/profile.ts';
import type { Workbench } from '../workbench.ts';
import type { Band, DrawnPanel, DrawRequest, LocalizePanel, LocalizeStatus, Profile } from './api.ts';
import { calibrationKey } from './calibrate-movie.ts';
import { describeMovie } from './describe-movie.ts';
import { Easel, type Subject } from './easel.ts';
import { type Toned, toned, viewsOfFit, widefieldOf } from './frame-views.ts';
import { Latest, mapped } from './latest.ts';
import { type Calibrated, localizerKey, Preparations, type Prepared } from './preparations.ts';
import { previewFrame } from './preview-frame.ts';
import { Run, rangeOf, runKey } from './run.ts';
import { RunTable } from './run-table.ts';
import type { DeskClient, TableOrder } from './table-desk.ts';

const withMethod = (settings: Settings, method: LocalizeMethod): Settings => ({
  ...settings,
  localize: { ...settings.localize, method },
});

const numbers = new WeakMap<Subject, number>();
let numbered = 0;

function numberOf(subject: Subject): number {
  return numbers.get(subject) ?? (numbers.set(subject, ++numbered).get(subject) as number);
}

/** All that Localize knows of one opened stack. See `LocalizeApi` for what each call means. */
export class LocalizeWorkspace<Picture> {
  private readonly source: PixelSource;
  private readonly preparations: Preparations;
  private readonly calibrated: Latest<Calibrated>;
  private readonly prepared: Latest<Prepared>;
  private readonly widefield: Latest<Toned & { frames: number }>;
  private readonly frame: Latest<Toned & { frame: number }>;
  private readonly fit: Latest<ReturnType<typeof viewsOfFit>>;
  private readonly tables: Partial<Record<LocalizeMethod, RunTable>> = {};
  private truth: LocalizeStatus['truth'] = null;
  private truths = 0;
  private disposed = false;
  private easel: Easel<Picture> | undefined;
  private cancelling: Promise<unknown> | undefined;
  private drawing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly bench: Workbench<Picture>,
    private readonly desk: DeskClient,
    private readonly onChange: () => void,
  ) {
    const { dataset } = bench.session();
    this.source = dataset.source;
    this.preparations = new Preparations(dataset, bench.scheduler, onChange);
    this.calibrated = new Latest(onChange);
    this.prepared = new Latest(onChange);
    this.widefield = new Latest(onChange);
    this.frame = new Latest(onChange);
    this.fit = new Latest(onChange);
  }

  status(settings: Settings, frame: number | null): LocalizeStatus {
    const { source, preparations } = this;
    const { channel, position, localize } = settings;
    const widefield = this.widefield.get(JSON.stringify([channel, position, localize.frames]), async (signal) =>
      widefieldOf(source, settings, rangeOf(settings, await source.indexed), signal),
    );
    const calibrated = this.calibrated.get(calibrationKey(settings), (signal) =>
      preparations.calibrated(settings, signal),
    );
    const report = mapped(calibrated, ({ problem, calibration }) => {
      const { camera, pixelSizeNm } = localize;
      // The camera and the pixel size change only how the values read.
      const now = { ...problem, settings: { ...problem.settings, localize: { ...problem.settings.localize, camera } } };
      return describeMovie(now, calibration, pixelSizeNm ?? source.info.pixelSizeNm);
    });
    return {
      stack: source.info,
      report,
      training: preparations.training,
      widefield: mapped(widefield, ({ frames }) => frames),
      ...this.preview(settings, frame),
      runs: this.runs(settings),
      truth: this.truth,
      contents: Object.fromEntries(
        Object.entries(this.subjects()).map(([id, subject]) => [id, subject && numberOf(subject)]),
      ),
    };
  }

  rest(): void {
    for (const work of [this.calibrated, this.prepared, this.widefield, this.frame, this.fit]) work.stop();
  }

  draw(request: DrawRequest): Promise<DrawnPanel<Picture>[]> {
    const { scheduler } = this.bench;
    const drawn = this.drawing.then(() =>
      scheduler.run('preview', ({ gpu }) => {
        if (this.easel?.gpu !== gpu) this.easel = new Easel(gpu, this.bench.host.surface, scheduler, this.onChange);
        return this.easel.draw(request, this.subjects());
      }),
    );
    this.drawing = drawn.catch(() => undefined);
    return drawn;
  }

  profiles(panels: LocalizePanel[], band: Band): Partial<Record<LocalizePanel, Profile>> {
    const subjects = this.subjects();
    const profileOf = (subject: Subject | undefined): Profile | undefined =>
      subject && ('points' in subject ? profileOfPoints(subject, band) : profileOfPlane(subject.plane, band));
    return Object.fromEntries(panels.map((id) => [id, profileOf(subjects[id])]));
  }

  async start(chosen: Settings, methods: LocalizeMethod[]): Promise<void> {
    const { bench, preparations, desk, tables, onChange } = this;
    const [stack] = await Promise.all([this.source.indexed, this.cancelling]);
    if (this.disposed) return;
    const pixelSizeNm = chosen.localize.pixelSizeNm ?? stack.pixelSizeNm;
    if (pixelSizeNm === null) throw new InputError(`${stack.name}: the file has no pixel size; give it first.`);
    const range = rangeOf(chosen, stack);
    for (const method of methods) {
      const settings = withMethod(chosen, method);
      const old = tables[method]?.run;
      if (!old || runKey(old.settings) !== runKey(settings)) {
        void old?.discard();
        const around = { scheduler: bench.scheduler, preparations, desk, onProgress: onChange };
        tables[method] = new RunTable(new Run(around, settings, pixelSizeNm, range), desk, onChange);
      }
      tables[method]?.run.proceed();
    }
    onChange();
  }

  async cancel(): Promise<void> {
    this.cancelling = Promise.all(Object.values(this.tables).map(({ run }) => run.cancel()));
    await this.cancelling;
  }

  order(method: LocalizeMethod): TableOrder {
    const order = this.tables[method]?.order;
    if (!order) throw new InputError('Nothing has been localized with this method yet.');
    return order;
  }

  async openTruth(file: NamedBlob | 'storm sample', pixelSizeNm: number | null): Promise<string[]> {
    const { rows, notices } = await this.desk.openTruth(file, pixelSizeNm);
    this.setTruth({ name: typeof file === 'string' ? 'the simulation' : file.name, rows });
    return notices;
  }

  async closeTruth(): Promise<void> {
    await this.desk.closeTruth();
    this.setTruth(null);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.rest();
    await Promise.all([this.desk.closeTruth(), ...Object.values(this.tables).map(({ run }) => run.discard())]);
    await this.drawing;
    await this.easel?.dispose();
  }

  private setTruth(truth: LocalizeStatus['truth']): void {
    this.truth = truth;
    this.truths++;
    this.onChange();
  }

  private preview(settings: Settings, wanted: number | null): Pick<LocalizeStatus, 'frame' | 'preview'> {
    if (wanted === null) {
      for (const work of [this.prepared, this.fit]) work.stop();
      return { frame: { current: false }, preview: { current: false } };
    }
    const { source } = this;
    const frame = clamp(wanted, 0, source.info.frames - 1);
    const read = this.frame.get(`${settings.channel} ${settings.position} ${frame}`, async () => ({
      ...toned({ ...source.info, values: new Float32Array(await source.read(settings, frame, 1)) }),
      frame,
    }));
    return { frame: mapped(read, (shown) => shown.frame), preview: this.fitOf(settings, frame) };
  }

  private fitOf(settings: Settings, frame: number): LocalizeStatus['preview'] {
    const key = localizerKey(settings);
    // Kept apart from the fit, so that moving to another frame does not stop the training.
    const { value, current, failure } = this.prepared.get(key, (signal) =>
      this.preparations.prepared(settings, signal),
    );
    if (!value || !current) return { value: this.fit.value?.preview, current, failure };
    const { problem, calibration, localizer } = value;
    const fit = this.fit.get(`${key} ${frame}`, async (signal) => {
      const found = await this.bench.scheduler.run(
        'preview',
        (job) => previewFrame(job, problem, calibration, localizer, frame),
        signal,
      );
      return viewsOfFit(frame, found, calibration.model);
    });
    return mapped(fit, ({ preview }) => preview);
  }

  /** The chosen method comes first, since the others take its drift. */
  private runs(settings: Settings): LocalizeStatus['runs'] {
    const chosen = settings.localize.method;
    const shared = { stack: this.source.info, truth: this.truths, drawing: this.easel?.busy ?? false };
    const statusOf = (method: LocalizeMethod) =>
      this.tables[method]?.status({
        ...shared,
        settings: withMethod(settings, method),
        hidden: method !== chosen && method !== 'gaussian',
        beside: method === chosen ? undefined : this.tables[chosen],
      });
    return Object.fromEntries([...new Set([chosen, ...LOCALIZE_METHODS])].map((method) => [method, statusOf(method)]));
  }

  private subjects(): Partial<Record<LocalizePanel, Subject>> {
    return {
      ...Object.fromEntries(LOCALIZE_METHODS.map((method) => [method, this.tables[method]?.index])),
      widefield: this.widefield.value,
      frame: this.frame.value,
      model: this.fit.value?.model,
      residual: this.fit.value?.residual,
    };
  }
}
