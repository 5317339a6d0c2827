// What lessons ask of the engine: small experiments on simulated data. The same request gives the same answer.
import type { Curve } from '../../core/activation.ts';
import type { Bd2n2Model } from '../../core/model.ts';
import type { Psf } from '../../core/psf.ts';
import type { Plane } from '../../core/stack.ts';
import type { Point } from '../../core/view.ts';

/** Pixel centres have whole coordinates. */
export interface Spike extends Point {
  brightness: number;
}

/** Subjects are square. Pictures and stripes run from 0 to 255. */
export type Subject =
  | { kind: 'spikes'; side: number; spikes: Spike[] }
  /** Within a black border this wide, no light leaves the frame. */
  | { kind: 'picture'; name: 'photographer' | 'cat'; border?: number }
  | { kind: 'stripes'; side: number; period: number };

/** A subject in front of a camera. */
export interface Setup {
  subject: Subject;
  psf: Psf;
  /** The deviation of the Gaussian noise. */
  noise: number;
  seed: number;
}

export interface Exposure {
  truth: Plane;
  /** Before the noise. */
  blurred: Plane;
  observed: Plane;
}

export interface Iteration {
  method: 'ista' | 'fista';
  iterations: number;
  /** Automatic if not given. */
  lambda?: number;
  /** The step, as a multiple of the safe one. */
  stride?: number;
  /** One β for all layers, in place of the method's own. */
  momentum?: number;
  /** Puts BD²N²'s activation in place of the soft threshold, fitted to it out to this many thresholds: τ / ν. */
  reach?: number;
  /** The activation of every layer, in place of either. */
  curve?: Curve;
}

/** `spikes` and `images` are the networks that ship. That for images is fitted to the PSF and the noise. */
export type Unrolled = Iteration | { method: 'bd2n2'; network: 'spikes' | 'images' | Bd2n2Model };

/** The shipped DRNN for spikes, or the best linear filter, from which its training started. */
export interface PatchNetwork {
  method: 'drnn';
  network: 'spikes' | 'linear';
  /** Multiplies every unit's t. */
  bend?: number;
}

/** `psf` is what the method is told, where that is not the truth. */
export type Solver = { psf?: Psf } & (
  | Unrolled
  | PatchNetwork
  /** Divides the spectrum by the transfer function. */
  | { method: 'inverse' }
  | { method: 'wiener'; balance: number }
);

export interface Restored {
  estimate: Plane;
  /** y − Hx, with the PSF that the method was told. */
  residual: Plane;
  /** In dB, at a peak of 255. */
  psnr: number;
}

export interface TracedLayer extends Restored {
  /** u, which the activation turned into the estimate. */
  input: Plane;
  /** ½‖y − Hx‖² and ‖x‖₁. */
  misfit: number;
  light: number;
}

/** Of a BD²N² for spikes of 100 to 255, which learns from frames that `seed` makes. */
export interface Course {
  psf: Psf;
  noise: number;
  layers: number;
  steps: number;
  seed: number;
}

/** Lengths are in pixels of 100 nm. */
export interface Blinking {
  side: number;
  frames: number;
  /** The segments on which molecules lie. One of no length is a single molecule. */
  filaments: [Point, Point][];
  /** Molecules lit in each frame. */
  lit: number;
  photons: number;
  /** Photons to a pixel. */
  background: number;
  sigma: number;
  seed: number;
}

export interface Localized {
  frames: { observed: Plane; lit: Point[]; found: Point[] }[];
}

export interface LearnApi {
  expose(setup: Setup): Promise<Exposure>;
  restore(setup: Setup, solver: Solver): Promise<Restored>;
  /** The start, then every layer. */
  trace(setup: Setup, solver: Unrolled): Promise<TracedLayer[]>;
  /** What one layer's activation, counted from 0, makes of these inputs. */
  activate(setup: Setup, solver: Unrolled, layer: number, inputs: number[]): Promise<number[]>;
  /** The network before training and after each step. */
  train(course: Course): Promise<Bd2n2Model[]>;
  /** What a unit of DRNN with this t makes of these inputs. */
  dualPathway(t: number, inputs: number[]): Promise<number[]>;
  /** A patch, the units of each hidden layer as a square, and the block. It lies `at` the nearest place where it fits. */
  inspect(setup: Setup, network: PatchNetwork, centre: Point): Promise<{ stages: Plane[]; at: Point }>;
  /** The root mean square amplitude in rings, against cycles to a pixel. White noise of deviation σ gives σ. */
  spectrum(plane: Plane): Promise<{ frequencies: number[]; amplitudes: number[] }>;
  localize(movie: Blinking, fit: 'single' | 'joint'): Promise<Localized>;
}
