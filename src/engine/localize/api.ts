// What the Localize workspace asks of the engine. Everything here is plain data, or can be transferred.
import type { Column, Drift, Localizations } from '../../core/localizations.ts';
import type { CameraSettings, LocalizeMethod, MovieReport } from '../../core/localize-settings.ts';
import type { Settings } from '../../core/settings.ts';
import type { StackInfo } from '../../core/stack.ts';
import type { Camera } from '../../core/view.ts';
import type { DriftCorrection } from '../../localize/drift.ts';
import type { Frc } from '../../localize/frc.ts';
import type { Band, Profile } from '../../localize/profile.ts';
import type { Score } from '../../localize/score.ts';
import type { ColumnHistogram } from '../../localize/summary.ts';
import type { TableFormat } from '../../localize/table-files.ts';

export type { Band, ColumnHistogram, Profile };

/** The mean of the frames, each method's table, and the three views of one frame's fit. */
export type LocalizePanel = 'widefield' | LocalizeMethod | 'frame' | 'model' | 'residual';
export type SavedFormat = TableFormat | 'drift';

/** Something that is worked out in the background. An earlier value stays until its successor is ready. */
export interface Outcome<T> {
  value?: T;
  /** False while `value` is missing, or is for other settings. */
  current: boolean;
  failure?: string;
}

export interface TableSummary {
  /** How many it covers, from the first of the run's. */
  frames: number;
  rows: number;
  /** After merging, and before the filters. */
  unfiltered: number;
  typicalUncertaintyNm: number | undefined;
  /** How `uncertainty` is defined, in words. */
  uncertainty: string;
  histograms: Partial<Record<Column, ColumnHistogram>>;
  /** For every frame of the movie. */
  perFrame: { found: Uint32Array; kept: Uint32Array };
  /** Of the rows as they were found, since a corrected drift would smear any pattern. */
  subpixel: { x: Uint32Array; y: Uint32Array; worstDeviation: number };
  drift: { outcome: DriftCorrection['outcome']; message: string; curve: Drift | null } | null;
}

export interface TableAnalysis {
  frc: Frc;
  /** Of the rows as they were found. */
  score: Omit<Score, 'pairs'> | null;
}

export interface RunStatus {
  state: 'running' | 'finished' | 'cancelled' | 'failed';
  failure?: string;
  /** Counts from 0. The first `done` frames of it have been localized. */
  range: { first: number; count: number };
  done: number;
  found: number;
  passedOver: { frames: number; spots: number };
  /** How often the run went on from its last batch on a new device. */
  recoveries: number;
  /** Without calibration and training. */
  seconds: number;
  /** The settings in force would fit the movie otherwise. */
  outdated: boolean;
  /** With these, the command line gives this table. */
  settings: Settings;
  table: Outcome<TableSummary>;
  /** It begins when the run has ended. */
  analysis: Outcome<TableAnalysis>;
}

export interface FramePreview {
  frame: number;
  /** x and y in turn, in camera pixels from the outer corner of the first. */
  spots: Float32Array;
  /** In deviations of the noise: 1 where the model explains all but that. */
  residualRms: number;
}

export interface LocalizeStatus {
  stack: StackInfo;
  report: Outcome<MovieReport>;
  training: { done: number; total: number } | null;
  /** How many frames it is the mean of. */
  widefield: Outcome<number>;
  /** The number of the frame that its panel shows. */
  frame: Outcome<number>;
  preview: Outcome<FramePreview>;
  runs: Partial<Record<LocalizeMethod, RunStatus>>;
  truth: { name: string; rows: number } | null;
  /** For each panel that has something to show, a number that changes when that does. */
  contents: Partial<Record<LocalizePanel, number>>;
}

export interface DrawRequest {
  panels: LocalizePanel[];
  camera: Camera;
  /** 256 RGBA entries each; `signed` colours the residual. */
  colours: { plain: Uint8Array; signed: Uint8Array };
  /** The automatic white point is divided by this. */
  brightness: number;
}

export interface DrawnPanel<Picture = ImageBitmap> {
  id: LocalizePanel;
  picture: Picture | null;
  /** Finer tiles are being made, and the listener will be told. */
  pending: boolean;
}

export interface LocalizeApi {
  /** The one listener, which is told whenever `status` or `draw` would give something new. */
  watch(listener: () => void): Promise<void>;
  /** Answers at once, and begins whatever these settings call for, but for a run. `frame` is the one to preview. */
  status(settings: Settings, frame: number | null): Promise<LocalizeStatus>;
  /** Stops the work that `status` began. Runs go on. */
  rest(): Promise<void>;
  /** Draws what the last `status` told of. */
  draw(request: DrawRequest): Promise<DrawnPanel[]>;
  profiles(panels: LocalizePanel[], band: Band): Promise<Partial<Record<LocalizePanel, Profile>>>;
  /** A run that stopped early goes on, unless it is outdated. One that is outdated is replaced. */
  start(settings: Settings, methods: LocalizeMethod[]): Promise<void>;
  /** What was found is kept. */
  cancel(): Promise<void>;
  /** These are of the table that the last `status` told of, or will. */
  rows(method: LocalizeMethod, first: number, count: number): Promise<Localizations>;
  save(method: LocalizeMethod, format: SavedFormat, target: FileSystemFileHandle): Promise<void>;
  file(method: LocalizeMethod, format: SavedFormat): Promise<Blob>;
  /** Gives notices about the file. The pixel size is needed where its lengths are in pixels. */
  openTruth(truth: File | 'storm sample', pixelSizeNm: number | null): Promise<string[]>;
  closeTruth(): Promise<void>;
  readDark(files: File[]): Promise<NonNullable<CameraSettings['dark']>>;
}
