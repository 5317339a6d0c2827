import type { Curve } from '../../core/activation.ts';
import type { Dictionary } from '../../core/model.ts';
import type { Raster, Tint } from '../../core/raster.ts';
import type { Calibration, Settings } from '../../core/settings.ts';
import type { Plane, Region, StackInfo } from '../../core/stack.ts';
import type { Edit, UnrolledMethod } from '../../core/unrolling.ts';
import type { Point } from '../../core/view.ts';
import type { NetworkStatus } from '../api.ts';

/** A square of one frame, which is restored as any crop would be. What is null, the engine chooses. */
export interface Excerpt {
  settings: Settings;
  frame: number;
  side: number | null;
  centre: Point | null;
}

/** Values here are those that the solver has: point sources without their background, and an image's light above black. */
export interface Posed {
  /** Changes with the data and the settings. With `network`, it decides what the methods give. */
  version: number;
  stack: StackInfo;
  calibration: Calibration;
  frame: number;
  region: Region;
  /** The whole frame as it is stored, `shrinking` times smaller. */
  overview: Raster & { shrinking: number; tint: Tint };
  observed: Raster;
  truth: Raster | null;
  psf: Plane;
  tints: Record<'observed' | 'estimate', Tint>;
  /** A pixel of the frame that is worth following: a bright source, or beside an edge. */
  striking: Point;
  /** BD²N²'s. ISTA and FISTA take as many iterations. */
  layers: number;
  network: NetworkStatus;
  /** ISTA's and FISTA's activation. */
  softThreshold: Curve;
}

export interface Score {
  /** Against the truth, if there is one. */
  psnr: number | null;
  /** The root mean square of y − Hx, in deviations of the noise. */
  misfit: number;
  /** ½‖y − Hx‖² + λ‖x‖₁, with the norm of the wavelet details for an image. */
  objective: number;
  /** The share of the pixels that are not zero, or of an image's details that exceed the soft threshold. */
  active: number;
}

export interface Run {
  /** With the edits in place; `unedited` are the method's own curves. */
  layers: { step: number; momentum: number; activations: Curve[]; unedited: Curve[] }[];
  /** The start, and then each layer's. */
  estimates: Raster[];
  scores: Score[];
  /** The same without the edits. */
  uneditedScores: Score[];
}

/** u = input + descent, x = ψ(u), and output = x + momentum. */
export interface OpenedLayer {
  layer: number;
  stages: Record<'input' | 'residual' | 'descent' | 'u' | 'cut' | 'x' | 'momentum' | 'output', Raster>;
  /** What the activation was given: the pixels of u, or one group of its wavelet details. */
  inputs: Float32Array;
}

/** In the units of the data. Of a colour picture, the green. */
export interface OpenedPatch {
  pixel: Point;
  patch: Plane;
  hidden: { sums: Float32Array; t: Float32Array; outputs: Float32Array }[];
  block: Plane;
  network: NetworkStatus;
}

/** What the Unroll workspace asks of the engine. Every call after `pose` is about the excerpt that was posed last. */
export interface UnrollApi {
  pose(excerpt: Excerpt): Promise<Posed>;
  /** Runs only the layers from the first whose edit has changed. */
  run(method: UnrolledMethod, edits: Edit[]): Promise<Run>;
  /** Reads a recorded layer of that run, counted from 1. */
  openLayer(method: UnrolledMethod, edits: Edit[], layer: number, group: number): Promise<OpenedLayer>;
  /** FISTA after all the iterations that the settings give it. */
  converged(): Promise<{ iterations: number; score: Score }>;
  /** DRNN on the patch around a pixel of the frame. */
  openPatch(pixel: Point): Promise<OpenedPatch>;
  /** Slow ones. Each is cancelled by the next call of either. */
  drnnResult(): Promise<{ estimate: Raster; psnr: number | null }>;
  dictionary(): Promise<Dictionary>;
  /** Frees the GPU's memory, until the next `pose`. */
  release(): Promise<void>;
}
