import type { Curve } from '../../core/activation.ts';
import type { LearnedMethod } from '../../core/model.ts';
import type { Tint } from '../../core/raster.ts';
import type { SceneKind } from '../../core/scene.ts';
import type { Calibration, Settings } from '../../core/settings.ts';
import type { Plane } from '../../core/stack.ts';
import type { TrainingChoices } from '../../core/training-choices.ts';

/** What there is to train for. */
export interface Prospect {
  calibration: Calibration;
  truthName: string | null;
  /** Null where it depends on the pictures. */
  usual: Record<LearnedMethod, { steps: number | null; rate: number | null }>;
}

/** A network's activations: BD²N²'s curves by layer and group, or the t of DRNN's units by hidden layer. */
export type Shapes = { method: 'bd2n2'; curves: Curve[][] } | { method: 'drnn'; t: Float32Array[] };

/** Mean squared errors on a fixed sample of the training data, and on data that the trainer never gets. */
export interface Errors {
  training: number;
  heldOut: number;
}

/** The network as it is after its latest report. */
export interface Showing {
  /** What it learns from, in words. */
  data: string;
  scene: SceneKind;
  notices: string[];
  plannedSteps: number;
  /** The last is the latest. */
  history: ({ step: number } & Errors)[];
  fista: Errors;
  /** What PSNR is measured against. */
  peak: number;
  /** One of the held-out frames. */
  sample: Record<'observed' | 'target' | 'fista' | 'estimate', Plane>;
  tints: Record<'observed' | 'estimate', Tint>;
  shapes: Record<'first' | 'latest', Shapes>;
  /** DRNN's peak learning rate, if training diverged and it was cut. */
  rateCutTo: number | null;
}

export interface TrainStatus {
  /** Rises with every change. */
  version: number;
  phase: 'idle' | 'running' | 'paused' | 'finished' | 'failed';
  /** What is going on before the first report, or why the run failed. */
  note: string | null;
  secondsLeft: number | null;
  showing: Showing | null;
  /** The latest network is on the shelf. */
  shelved: boolean;
  /** Why it could not be put there. */
  shelfFailure: string | null;
}

export interface ShelfEntry {
  /** The SHA-256 of its file. */
  id: string;
  name: string;
  /** In milliseconds since 1970. */
  savedAt: number;
  bytes: number;
  method: LearnedMethod;
  scene: SceneKind;
  /** In words: the PSF, the network's size, and what it learnt from. */
  psf: string;
  size: string;
  data: string;
  noise: number;
  steps: number;
  plannedSteps: number;
}

/** What the Train workspace asks of the engine. There is one run at a time, and it ends when a stack is opened. */
export interface TrainApi {
  prospect(settings: Settings): Promise<Prospect>;
  /** In place of any other run. With `stepping` it pauses at its first report, which is of the untrained network. */
  start(choices: TrainingChoices, settings: Settings, options: { pictures: File[]; stepping: boolean }): Promise<void>;
  pause(): Promise<void>;
  /** With `stepping` it pauses again at the next report. */
  resume(stepping: boolean): Promise<void>;
  discard(): Promise<void>;
  /** Waits until the status is no longer this version. */
  statusAfter(version: number): Promise<TrainStatus>;
  /** The latest network, as safetensors. */
  modelFile(): Promise<Uint8Array<ArrayBuffer>>;
  /** Puts the latest network on the shelf. A run that finishes does so itself. */
  keep(): Promise<void>;

  /** Newest first. */
  shelf(): Promise<ShelfEntry[]>;
  /** A model that is there already keeps its entry. */
  shelve(file: File): Promise<ShelfEntry>;
  shelvedFile(id: string): Promise<Uint8Array<ArrayBuffer>>;
  rename(id: string, name: string): Promise<void>;
  remove(id: string): Promise<void>;
}
