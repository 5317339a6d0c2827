// ISTA (Daubechies et al. 2004), FISTA (Beck and Teboulle 2009) and BD²N² (Bhowmik et al. 2017) as lists of layers.
import { cholesky, solveCholesky } from '../../core/cholesky.ts';
import { countLayers, LET_TERMS, PARAMETERS_PER_LAYER } from '../../core/model.ts';
import { type Kernel, lipschitzBound } from '../../core/psf.ts';

export type Activation = 'soft-threshold' | 'let';

export interface Layer {
  step: number;
  /** Applied to this layer's output. */
  momentum: number;
  /** ν for the soft threshold, τ for the LET; in the units of the data. */
  threshold: number;
  /** The LET's c₁ to c₅. */
  coefficients: number[];
}

/** Minimises ½‖y − Hx‖² + λ‖x‖₁ over x ≥ 0. */
export function proximalLayers(method: 'ista' | 'fista', kernel: Kernel, lambda: number, count: number): Layer[] {
  const step = 1 / lipschitzBound(kernel);
  let t = 1;
  return Array.from({ length: count }, () => {
    const previous = t;
    t = (1 + Math.sqrt(1 + 4 * t * t)) / 2;
    return { step, momentum: method === 'fista' ? (previous - 1) / t : 0, threshold: lambda * step, coefficients: [] };
  });
}

/** `scale` is the unit in which the parameters were trained. ψ is homogeneous in u and τ, so only τ needs it. */
export function learnedLayers(parameters: Float32Array, scale: number): Layer[] {
  const count = countLayers({ scene: 'spikes', parameters });
  return Array.from({ length: count }, (_, index) => {
    const own = Array.from(parameters.subarray(index * PARAMETERS_PER_LAYER, (index + 1) * PARAMETERS_PER_LAYER));
    const [logTau, logStep, momentum] = own.slice(LET_TERMS);
    return {
      step: Math.exp(logStep),
      momentum: index === count - 1 ? 0 : momentum,
      threshold: scale * Math.exp(logTau),
      coefficients: own.slice(0, LET_TERMS),
    };
  });
}

/** The BD²N² that is closest to these soft-threshold layers, with τ = `tauRatio` · ν. */
export function parametersLike(layers: Layer[], tauRatio: number): Float32Array {
  const coefficients = fitSoftThreshold(tauRatio);
  return Float32Array.from(
    layers.flatMap(({ step, momentum, threshold }) => [
      ...coefficients,
      Math.log(tauRatio * threshold),
      Math.log(step),
      momentum,
    ]),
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
