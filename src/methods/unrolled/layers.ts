// ISTA (Daubechies et al. 2004), FISTA (Beck and Teboulle 2009) and BD²N² (Bhowmik et al. 2017) as lists of layers.
import { type Curve, softThreshold } from '../../core/activation.ts';
import { BAND_GROUPS } from '../../core/bands.ts';
import { cholesky, solveCholesky } from '../../core/cholesky.ts';
import { type Bd2n2Model, countLayers, LET_TERMS, PARAMETERS_PER_LAYER } from '../../core/model.ts';
import { type Kernel, lipschitzBound } from '../../core/psf.ts';
import type { SceneKind } from '../../core/scene.ts';

export type Activation = 'soft-threshold' | 'let';

export interface Layer {
  step: number;
  /** The μ of a step along (1 + μ)(HᵀH + μI)⁻¹ times the gradient. Without it the step is along the gradient. */
  damping?: number;
  /** Applied to this layer's output. */
  momentum: number;
  /** One for each of the scene's `BAND_GROUPS`. */
  activations: Curve[];
}

export interface Proximal {
  method: 'ista' | 'fista';
  scene: SceneKind;
  lambda: number;
  iterations: number;
}

/** The prior is λ‖x‖₁ with x ≥ 0 for spikes, and λ times the ℓ1 norm of the wavelet details for an image. */
export function proximalLayers({ method, scene, lambda, iterations }: Proximal, kernel: Kernel): Layer[] {
  const step = 1 / lipschitzBound(kernel);
  const activations = Array(BAND_GROUPS[scene]).fill(softThreshold(lambda * step));
  let t = 1;
  return Array.from({ length: iterations }, () => {
    const previous = t;
    t = (1 + Math.sqrt(1 + 4 * t * t)) / 2;
    return { step, momentum: method === 'fista' ? (previous - 1) / t : 0, activations };
  });
}

export type Learned = Pick<Bd2n2Model, 'scene' | 'parameters' | 'scale' | 'noise'>;

/** ψ is homogeneous in u and τ, so only τ needs to know the units of the data. */
export function learnedLayers(model: Learned): Layer[] {
  const count = countLayers(model);
  const groups = BAND_GROUPS[model.scene];
  return Array.from({ length: count }, (_, index) => {
    const rows = Array.from({ length: groups }, (_, group) => {
      const start = (index * groups + group) * PARAMETERS_PER_LAYER;
      return Array.from(model.parameters.subarray(start, start + PARAMETERS_PER_LAYER));
    });
    const [logStep, momentum] = rows[0].slice(LET_TERMS + 1);
    const { damping, unit } =
      model.scene === 'image' ? scheduled(model, index / (count - 1 || 1)) : { damping: undefined, unit: model.scale };
    return {
      step: Math.exp(logStep),
      damping,
      momentum: index === count - 1 ? 0 : momentum,
      activations: rows.map((row) => ({
        threshold: unit * Math.exp(row[LET_TERMS]),
        coefficients: row.slice(0, LET_TERMS),
      })),
    };
  });
}

/** Below this share of an image's range, what limits a restoration is the PSF's error and not the noise. */
const LEAST_NOISE = 5e-4;

/**
 * An image's layers ease into inverting the blur, since a bold first step would ring from the borders, where the start
 * fits worst. Then they ease out of it, as the shrinking grows gentler. Thresholds are in units of the noise that a
 * step lets in, which is what lets one network serve every PSF and noise level.
 */
function scheduled({ noise, scale }: Learned, progress: number): { damping: number; unit: number } {
  const sigma = Math.max(noise.sigma / scale, LEAST_NOISE);
  const [first, last] = [100 * sigma * sigma, 2 * Math.sqrt(sigma)];
  const damping = Math.max(0.2 * Math.exp(-7 * progress), first * (last / first) ** progress);
  return { damping, unit: scale * sigma * Math.sqrt(1 + 1 / damping) };
}

/** The BD²N² that is closest to these soft-threshold layers, with τ = `tauRatio` · ν. */
export function parametersLike(layers: Layer[], tauRatio: number): Float32Array {
  const coefficients = fitSoftThreshold(tauRatio);
  return Float32Array.from(
    layers.flatMap(({ step, momentum, activations }) =>
      activations.flatMap(({ threshold }) => [
        ...coefficients,
        Math.log(tauRatio * threshold),
        Math.log(step),
        momentum,
      ]),
    ),
  );
}

/**
 * Least squares against u − 1 for ν = 1. Below the threshold the line is negative, which ψ turns into zero.
 * c₁ is held at 1: any less would shrink bright sources in every layer, and undo the sharpening.
 */
function fitSoftThreshold(tau: number): number[] {
  const free = LET_TERMS - 1;
  const normal = new Float64Array(free * free);
  const rightSide = new Float64Array(free);
  for (let u = 0.5; u < 5 * tau; u += tau / 100) {
    const basis = Array.from({ length: free }, (_, k) => u * Math.exp((-(k + 1) * u * u) / (2 * tau * tau)));
    for (let i = 0; i < free; i++) {
      rightSide[i] -= basis[i];
      for (let j = 0; j < free; j++) normal[i * free + j] += basis[i] * basis[j];
    }
  }
  return [1, ...solveCholesky(cholesky(normal, free) as Float64Array, rightSide)];
}
