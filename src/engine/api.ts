// All that the app knows of the engine. Everything here is plain data, or can be transferred.
import type { LearnedMethod, Training } from '../core/model.ts';
import type { Psf } from '../core/psf.ts';
import type { Calibration, Method, Settings } from '../core/settings.ts';
import type { StackInfo } from '../core/stack.ts';
import type { Camera, PanelId, Point, Range, Scale, ViewMode } from '../core/view.ts';

export type SampleId = 'spikes' | 'storm';

export interface Opened {
  stack: StackInfo;
  /** The settings to start from: the defaults, with whatever a sample knows about itself. */
  settings: Settings;
}

export interface RenderRequest {
  settings: Settings;
  /** Counts from 0, and is clamped to the frames there are. */
  frame: number;
  panels: PanelId[];
  /** `error` falls back to `result` while there is no truth. */
  mode: ViewMode;
  camera: Camera;
  /** 256 RGBA entries each; `signed` colours residuals and errors. */
  colours: { plain: Uint8Array; signed: Uint8Array };
  /** The user's contrast, on the scales where they have set one. */
  contrast: Partial<Record<Scale, Range>>;
}

export interface NetworkStatus {
  training: Training;
  origin: 'training' | 'failed' | 'trained here' | 'cache' | 'bundled' | 'file';
  /** The file that the user dropped in. */
  fileName?: string;
  /** Set when the model was made for another PSF or noise level than the one in use. */
  mismatch?: string;
}

export interface PanelResult<Picture> {
  id: PanelId;
  scale: Scale;
  /** Transparent outside the frame. Null until the stack is calibrated, or when `problem` says why. */
  picture: Picture | null;
  problem?: string;
  /** Counts in equal bins over the scale's `domain`; values beyond it are in the end bins. */
  histogram: number[];
  /** For this frame alone, from submitting the work to its end. */
  milliseconds?: number;
  /** Against the truth, at `Rendered.peak`. The blurred frame is scored without its background. */
  psnr?: number;
  network?: NetworkStatus;
}

/** One consistent snapshot: every picture and number in it is for the request that it answers. */
export interface Rendered<Picture = ImageBitmap> {
  stack: StackInfo;
  /** False while frames are still being counted. */
  indexed: boolean;
  truthName: string | null;
  /** Null until the stack has been surveyed. */
  calibration: Calibration | null;
  frame: number;
  mode: ViewMode;
  panels: PanelResult<Picture>[];
  /** `range` is the contrast in use. `domain` spans the histograms. */
  scales: Record<Scale, { range: Range; domain: Range }>;
  /** The greatest value among the sampled frames of the truth. */
  peak: number | null;
}

export type EngineEvent =
  /** Rendering again would show something new: indexing or calibration ended, or a network improved. */
  | { kind: 'changed' }
  /** Background work failed. */
  | { kind: 'failed'; message: string }
  | { kind: 'export'; id: number; stage: 'training' | 'restoring'; done: number; total: number };

export interface ExportRequest {
  /** Chosen by the caller, for `cancel`. */
  id: number;
  method: Method;
  settings: Settings;
}

/** Errors cross the worker's boundary with their `name` and `message`: see core/errors.ts. */
export interface EngineApi {
  /** Call this first, once. Null if the browser gives no WebGPU adapter. */
  start(onEvent: (event: EngineEvent) => void, baseUrl: string): Promise<{ name: string; software: boolean } | null>;
  /** Each resolves when the first frame can be shown, and drops the truth and any model files. On failure nothing changes. */
  open(files: File[]): Promise<Opened>;
  openSample(id: SampleId): Promise<Opened>;
  openTruth(files: File[]): Promise<void>;
  /** Uses the model in place of training one, until `closeModel`. */
  openModel(file: File): Promise<LearnedMethod>;
  closeModel(method: LearnedMethod): Promise<void>;
  readPsf(file: File): Promise<Psf>;
  readSettings(file: File): Promise<Settings>;
  /** Computes only what has changed since the last call. The networks train for the latest settings. */
  render(request: RenderRequest): Promise<Rendered>;
  /** What the last rendered panels show at these points, interpolated between pixel centres. At most 4,096. */
  probe(points: Point[]): Promise<Partial<Record<PanelId, Float32Array>>>;
  /** Waits for the method's training, then streams every frame as float32 TIFF. Nothing is kept if it fails. */
  exportStack(request: ExportRequest, target: FileSystemFileHandle): Promise<void>;
  /** The export then rejects with an error named `Cancelled`. */
  cancel(id: number): Promise<void>;
  /** The network as it is now, as safetensors. */
  saveModel(method: LearnedMethod, settings: Settings): Promise<Uint8Array<ArrayBuffer>>;
  saveSettings(settings: Settings): Promise<string>;
}
