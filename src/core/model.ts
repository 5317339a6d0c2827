import { BAND_GROUPS } from './bands.ts';
import type { Psf } from './psf.ts';
import type { Noise, SceneKind, Sources } from './scene.ts';
import type { Plane } from './stack.ts';

export const LEARNED_METHODS = ['bd2n2', 'drnn'] as const;
export type LearnedMethod = (typeof LEARNED_METHODS)[number];

export const DRNN_OPTIMIZERS = ['muon', 'adam', 'lbfgs'] as const;
export type DrnnOptimizer = (typeof DRNN_OPTIMIZERS)[number];

export interface Training {
  /** The sources that were simulated, or null for pictures and the user's own pairs. */
  sources: Sources | null;
  optimizer: 'hessian-free' | DrnnOptimizer;
  seed: number;
  /** Steps taken so far, of `plannedSteps`. */
  steps: number;
  plannedSteps: number;
  frames: number;
  /** Mean squared distance from the targets a pixel, in the units of the data; null before the first step. */
  loss: number | null;
  /** Patches to a step and the peak learning rate, of a DRNN that was trained on pictures. */
  batch?: number;
  rate?: number;
}

interface TrainedFor {
  scene: SceneKind;
  psf: Psf;
  noise: Noise;
  /** The network works on data divided by this. */
  scale: number;
  training: Training;
}

export interface Bd2n2Model extends TrainedFor {
  method: 'bd2n2';
  /** For each layer and each of its `BAND_GROUPS`: c₁ to c₅, log τ, log η and β. Only the first group's η and β count. */
  parameters: Float32Array;
}

export interface DenseLayer {
  inputs: number;
  outputs: number;
  /** outputs × inputs. */
  weight: Float32Array;
  bias: Float32Array;
  /** All zero in the last layer, which is linear. */
  t: Float32Array;
}

export interface DrnnModel extends TrainedFor {
  method: 'drnn';
  /** The first layer's inputs and the last layer's outputs are square patches with one centre. */
  layers: DenseLayer[];
}

export type Model = Bd2n2Model | DrnnModel;

/** A run of training, part way: its best network, and the trainer's own buffers, from which it can go on. */
export interface Checkpoint {
  model: Model;
  state: Float32Array[];
}

/** A network for images that serves every PSF and noise level. `origin` says how it was made, in words for the user. */
export type AnyPsfModel = { origin: string } & (
  | { method: 'bd2n2'; parameters: Float32Array /** What they become for noisy pictures. */; noisy?: Float32Array }
  | { method: 'drnn'; layers: DenseLayer[] }
);

/** The paper's Figure 4, for some units of the last hidden layer. Each list has one square tile a unit. */
export interface Dictionary {
  patterns: Plane[];
  atoms: Plane[];
  blurredAtoms: Plane[];
}

export const LET_TERMS = 5;
export const PARAMETERS_PER_LAYER = LET_TERMS + 3;
export const MAX_LEARNED_LAYERS = 64;

export function countLayers({ scene, parameters }: Pick<Bd2n2Model, 'scene' | 'parameters'>): number {
  return parameters.length / PARAMETERS_PER_LAYER / BAND_GROUPS[scene];
}
