// All that the app knows of the engine. Everything here is plain data, or can be transferred.
import type { ProxyMarked } from 'comlink';
import type { Dictionary, LearnedMethod, Training } from '../core/model.ts';
import type { Psf } from '../core/psf.ts';
import type { Calibration, Method, Settings } from '../core/settings.ts';
import type { Region, StackInfo } from '../core/stack.ts';
import type { Camera, PanelId, Point, Range, Scale, ViewMode } from '../core/view.ts';
import type { LearnApi } from './learn/api.ts';
import type { LocalizeApi } from './localize/api.ts';
import type { TrainApi } from './train/api.ts';
import type { UnrollApi } from './unroll/api.ts';

export type SampleId = 'spikes' | 'storm' | 'photograph' | 'micrograph';

export interface Opened {
  stack: StackInfo;
  /** The settings to start from: the defaults, with whatever a sample knows about itself. */
  settings: Settings;
}

export interface RenderRequest {
  settings: Settings;
  /** Counts from 0, and is clamped to the frames there are. */
  frame: number;
  /** No two alike. */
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
  /** `any PSF` is the shipped network for images, fitted to this PSF without training; `tune` takes it further. */
  origin: 'training' | 'failed' | 'trained here' | 'cache' | 'bundled' | 'file' | 'any PSF';
  /** The file that the user dropped in. */
  fileName?: string;
  /** Set when the model was made for another PSF or noise level than the one in use. */
  mismatch?: string;
}

export interface PanelResult<Picture> {
  id: PanelId;
  scale: Scale;
  /** Transparent outside the frame. Null until the stack is calibrated, while `pending`, or when `problem` says why. */
  picture: Picture | null;
  /** The result is being computed in the background, and a `changed` event will follow. */
  pending?: boolean;
  problem?: string;
  /** Counts in equal bins over the scale's `domain`; values beyond it are in the end bins. */
  histogram: number[];
  /** For this frame alone, from submitting the work to its end. */
  milliseconds?: number;
  /** Against the truth, at `Rendered.peak`. Blurred spikes are scored without their background. */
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
  /** The panels show red, green and blue together. The channel and the plain colour map then have no effect. */
  colour: boolean;
  /** Of a large frame, only this part around the camera's centre is restored and scored. The rest is drawn dimmed. */
  region: Region | null;
  mode: ViewMode;
  panels: PanelResult<Picture>[];
  /** `range` is the contrast in use. `domain` spans the histograms. */
  scales: Record<Scale, { range: Range; domain: Range }>;
  /** The greatest value among the sampled frames of the truth, or the white of an image. */
  peak: number | null;
}

export type EngineEvent =
  /** Rendering again would show something new: indexing or calibration ended, or a network improved. */
  | { kind: 'changed' }
  /** Background work failed. */
  | { kind: 'failed'; message: string }
  /** The GPU was replaced, and the work goes on. Whatever was drawn should be asked for again. */
  | { kind: 'recovered'; message: string }
  /** The GPU cannot be replaced. What is plain data can still be saved. */
  | { kind: 'broken'; message: string }
  | { kind: 'export'; id: number; stage: 'training' | 'restoring'; done: number; total: number };

export interface ExportRequest {
  /** Chosen by the caller, for `cancel`. */
  id: number;
  method: Method;
  settings: Settings;
  /** TIFF is float32 and holds every frame. PNG holds the one `frame` of an image, rounded to the input's 8 or 16 bits. */
  output: { format: 'tiff' } | { format: 'png'; frame: number };
}

/** The other workspaces' parts of the engine, which exist once it has started. */
export interface WorkspaceApis {
  localize: LocalizeApi & ProxyMarked;
  unroll: UnrollApi & ProxyMarked;
  train: TrainApi & ProxyMarked;
  learn: LearnApi & ProxyMarked;
}

/** Errors cross the worker's boundary with their `name` and `message`: see core/errors.ts. */
export interface EngineApi {
  /** Call this first, once. Null if the browser gives no WebGPU adapter. */
  start(onEvent: (event: EngineEvent) => void, baseUrl: string): Promise<{ name: string; software: boolean } | null>;
  /** The name of a Web Lock that is held for as long as the engine's worker lives. */
  lifeLock(): Promise<string>;
  /** Each resolves when the first frame can be shown, and drops the truth and any model files. On failure nothing changes. */
  open(files: File[]): Promise<Opened>;
  openSample(id: SampleId): Promise<Opened>;
  openTruth(files: File[]): Promise<void>;
  /** Uses the model in place of training one, until `closeModel`. */
  openModel(file: File): Promise<LearnedMethod>;
  closeModel(method: LearnedMethod): Promise<void>;
  /** `notices` say what was done to the file's values. */
  readPsf(file: File): Promise<{ psf: Psf; notices: string[] }>;
  readSettings(file: File): Promise<Settings>;
  /** Computes only what has changed since the last call. The networks train for the latest settings. */
  render(request: RenderRequest): Promise<Rendered>;
  /**
   * What the last rendered panels show at up to 4,096 points, interpolated between pixel centres. Colours are
   * averaged, and a point outside the `region` gives NaN.
   */
  probe(points: Point[]): Promise<Partial<Record<PanelId, Float32Array>>>;
  /** Waits for the method's training, then streams the result. Nothing is kept if it fails. */
  exportStack(request: ExportRequest, target: FileSystemFileHandle): Promise<void>;
  /** The export then rejects with an error named `Cancelled`. */
  cancel(id: number): Promise<void>;
  /** For an image: trains the network further on this PSF and noise, in the background. No files means the bundled pictures. */
  tune(method: LearnedMethod, settings: Settings, pictures: File[]): Promise<void>;
  /** Ends the tuning, and keeps the best network so far. */
  stopTuning(method: LearnedMethod): Promise<void>;
  /** What the DRNN in use for an image has learnt. */
  dictionary(settings: Settings): Promise<Dictionary>;
  /** The network as it is now, as safetensors. */
  saveModel(method: LearnedMethod, settings: Settings): Promise<Uint8Array<ArrayBuffer>>;
  saveSettings(settings: Settings): Promise<string>;
}
